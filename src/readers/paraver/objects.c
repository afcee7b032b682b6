#include "objects.h"

#include <string.h>

#include "files.h"

typedef enum {
  APPLICATION,
  NODE,
  TASK,
  THREAD,
  N_LEVELS
} Level;

static const struct {
  const char *keyword; /* in the .row, where it also begins the default names */
  const char *type;
} LEVELS[N_LEVELS] = {
    {"APPL", "Application"}, {"NODE", "Node"}, {"TASK", "Task"}, {"THREAD", "Thread"}};

typedef struct {
  PrvObjects *objects;
  LvBuilder *builder;
  const PrvHeader *header;
  GPtrArray *names[N_LEVELS];
  LvId types[N_LEVELS];
} Maker;

/* A level of another size than the header's would put its names on the wrong objects. */
static void read_names(Maker *maker, char *text) {
  const PrvHeader *header = maker->header;
  const uint64_t sizes[N_LEVELS] = {header->applications->len, header->n_nodes, header->tasks->len,
                                    header->n_threads};
  g_autoptr(GRegex) heading =
      g_regex_new("^LEVEL\\s+(\\w+)\\s+SIZE\\s+(\\d+)", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  GPtrArray *names = NULL;
  uint64_t n_declared = 0;
  for (char *line; (line = prv_next_line(&text));) {
    g_autoptr(GMatchInfo) match = NULL;
    if (g_ascii_toupper(*line) != 'L' || !g_regex_match(heading, line, 0, &match)) {
      if (names && names->len < n_declared)
        g_ptr_array_add(names, line);
      continue;
    }
    g_autofree char *keyword = g_match_info_fetch(match, 1);
    g_autofree char *size = g_match_info_fetch(match, 2);
    names = NULL;
    n_declared = g_ascii_strtoull(size, NULL, 10);
    for (Level level = 0; level < N_LEVELS; level++)
      if (g_ascii_strcasecmp(keyword, LEVELS[level].keyword) == 0 && n_declared == sizes[level])
        names = maker->names[level];
    if (names)
      g_ptr_array_set_size(names, 0);
  }
}

/* NULL also for a name such as "THREAD 1.2.1", which only repeats the numbers. */
static const char *given_name(const Maker *maker, Level level, uint32_t index) {
  if (index >= maker->names[level]->len)
    return NULL;
  const char *name = maker->names[level]->pdata[index];
  const char *rest = name;
  if (g_str_has_prefix(name, LEVELS[level].keyword))
    rest += strlen(LEVELS[level].keyword) +
            strspn(name + strlen(LEVELS[level].keyword), " .0123456789");
  return *rest ? name : NULL;
}

G_GNUC_PRINTF(5, 6)
static LvId add(const Maker *maker, LvId parent, Level level, const char *name, const char *format,
                ...) {
  char numbered[48];
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(numbered, sizeof numbered, format, arguments);
  va_end(arguments);
  return lv_builder_add_container(maker->builder, parent, maker->types[level],
                                  lv_builder_string(maker->builder, name ?: numbered, -1),
                                  LV_FROM_THE_START, LV_NO_ATTRIBUTES);
}

static const PrvTask *task_at(const Maker *maker, uint32_t index) {
  return &g_array_index(maker->header->tasks, PrvTask, index);
}

/* Whether one container for each task loses neither a thread nor a name. */
static bool has_plain_tasks(const Maker *maker, const PrvApplication *application) {
  for (uint32_t i = application->first_task; i < application->first_task + application->n_tasks;
       i++) {
    const char *task = given_name(maker, TASK, i);
    const char *thread = given_name(maker, THREAD, task_at(maker, i)->first_thread);
    if (task_at(maker, i)->n_threads > 1 || (task && thread && !g_str_equal(task, thread)))
      return false;
  }
  return true;
}

static void add_task(const Maker *maker, LvId parent, const PrvApplication *application,
                     uint32_t rank, bool is_plain) {
  PrvObjects *objects = maker->objects;
  const uint32_t index = application->first_task + rank;
  const PrvTask *task = task_at(maker, index);
  const bool is_alone = application->n_tasks == 1;
  const char *name = given_name(maker, TASK, index);
  if (!name && is_plain && task->n_threads == 1)
    name = given_name(maker, THREAD, task->first_thread);
  const LvId container = add(maker, parent, TASK,
                             name
                                 ?: is_alone ? "process"
                                             : NULL,
                             "rank %u", rank);
  objects->tasks[index] = container;
  for (uint32_t i = 0; i < task->n_threads; i++) {
    const uint32_t thread = task->first_thread + i;
    name = given_name(maker, THREAD, thread);
    objects->task_of_thread[thread] = index;
    objects->threads[thread] = is_plain ? container
                               : is_alone
                                   ? add(maker, container, THREAD, name, "thread %u", i)
                                   : add(maker, container, THREAD, name, "thread %u.%u", rank, i);
  }
}

static void add_application(const Maker *maker, uint32_t index) {
  const PrvHeader *header = maker->header;
  const PrvApplication *application = &g_array_index(header->applications, PrvApplication, index);
  const char *name = given_name(maker, APPLICATION, index);
  const LvId top = name || header->applications->len > 1
                       ? add(maker, LV_ROOT, APPLICATION, name, "app %u", index + 1)
                       : LV_ROOT;
  const bool is_plain = has_plain_tasks(maker, application);
  g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
  for (uint32_t rank = 0; rank < application->n_tasks; rank++) {
    const uint32_t node = task_at(maker, application->first_task + rank)->node;
    LvId parent = GPOINTER_TO_UINT(g_hash_table_lookup(nodes, GUINT_TO_POINTER(node)));
    if (parent == LV_ROOT && node - 1 < header->n_nodes) {
      parent = add(maker, top, NODE, given_name(maker, NODE, node - 1), "node %u", node);
      g_hash_table_insert(nodes, GUINT_TO_POINTER(node), GUINT_TO_POINTER(parent));
    }
    add_task(maker, parent ?: top, application, rank, is_plain);
  }
}

void prv_objects_init(PrvObjects *objects, LvBuilder *builder, const PrvHeader *header,
                      const char *row_text) {
  Maker maker = {.objects = objects, .builder = builder, .header = header};
  for (Level level = 0; level < N_LEVELS; level++) {
    maker.names[level] = g_ptr_array_new();
    maker.types[level] = lv_builder_add_type(
        builder, &(LvType){.kind = LV_KIND_CONTAINER,
                           .name = lv_builder_string(builder, LEVELS[level].type, -1),
                           .parent = level > 0 ? maker.types[level - 1] : LV_ROOT});
  }
  g_autofree char *text = g_strdup(row_text);
  read_names(&maker, text);
  *objects = (PrvObjects){maker.types[THREAD], maker.types[TASK], g_new(LvId, header->tasks->len),
                          g_new(LvId, header->n_threads), g_new(uint32_t, header->n_threads)};
  for (uint32_t i = 0; i < header->applications->len; i++)
    add_application(&maker, i);
  for (Level level = 0; level < N_LEVELS; level++)
    g_ptr_array_unref(maker.names[level]);
}

void prv_objects_clear(PrvObjects *objects) {
  g_free(objects->tasks);
  g_free(objects->threads);
  g_free(objects->task_of_thread);
}
