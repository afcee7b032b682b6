#include "objects.h"

static const char *const TYPE_NAMES[PRV_N_LEVELS] = {"Application", "Node", "Task", "Thread"};

typedef struct {
  PrvObjects *objects;
  LvBuilder *builder;
  const PrvHeader *header;
  const PrvRow *row;
  LvId types[PRV_N_LEVELS];
} Maker;

G_GNUC_PRINTF(5, 6)
static LvId add(const Maker *maker, LvId parent, PrvLevel level, const char *name,
                const char *format, ...) {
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
    const char *task = prv_row_name(maker->row, PRV_LEVEL_TASK, i);
    const char *thread =
        prv_row_name(maker->row, PRV_LEVEL_THREAD, task_at(maker, i)->first_thread);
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
  const char *name = prv_row_name(maker->row, PRV_LEVEL_TASK, index);
  if (!name && is_plain && task->n_threads == 1)
    name = prv_row_name(maker->row, PRV_LEVEL_THREAD, task->first_thread);
  const LvId container = add(maker, parent, PRV_LEVEL_TASK,
                             name
                                 ?: is_alone ? "process"
                                             : NULL,
                             "rank %u", rank);
  objects->tasks[index] = container;
  for (uint32_t i = 0; i < task->n_threads; i++) {
    const uint32_t thread = task->first_thread + i;
    name = prv_row_name(maker->row, PRV_LEVEL_THREAD, thread);
    objects->task_of_thread[thread] = index;
    objects->threads[thread] =
        is_plain   ? container
        : is_alone ? add(maker, container, PRV_LEVEL_THREAD, name, "thread %u", i)
                   : add(maker, container, PRV_LEVEL_THREAD, name, "thread %u.%u", rank, i);
  }
}

static void add_application(const Maker *maker, uint32_t index) {
  const PrvHeader *header = maker->header;
  const PrvApplication *application = &g_array_index(header->applications, PrvApplication, index);
  const char *name = prv_row_name(maker->row, PRV_LEVEL_APPLICATION, index);
  const LvId top = name || header->applications->len > 1
                       ? add(maker, LV_ROOT, PRV_LEVEL_APPLICATION, name, "app %u", index + 1)
                       : LV_ROOT;
  const bool is_plain = has_plain_tasks(maker, application);
  g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
  for (uint32_t rank = 0; rank < application->n_tasks; rank++) {
    const uint32_t node = task_at(maker, application->first_task + rank)->node;
    LvId parent = GPOINTER_TO_UINT(g_hash_table_lookup(nodes, GUINT_TO_POINTER(node)));
    if (parent == LV_ROOT && node - 1 < header->n_nodes) {
      parent = add(maker, top, PRV_LEVEL_NODE, prv_row_name(maker->row, PRV_LEVEL_NODE, node - 1),
                   "node %u", node);
      g_hash_table_insert(nodes, GUINT_TO_POINTER(node), GUINT_TO_POINTER(parent));
    }
    add_task(maker, parent ?: top, application, rank, is_plain);
  }
}

void prv_objects_init(PrvObjects *objects, LvBuilder *builder, const PrvHeader *header,
                      const PrvRow *row) {
  Maker maker = {.objects = objects, .builder = builder, .header = header, .row = row};
  for (PrvLevel level = 0; level < PRV_N_LEVELS; level++) {
    maker.types[level] = lv_builder_add_type(
        builder, &(LvType){.kind = LV_KIND_CONTAINER,
                           .name = lv_builder_string(builder, TYPE_NAMES[level], -1),
                           .parent = level > 0 ? maker.types[level - 1] : LV_ROOT});
  }
  *objects = (PrvObjects){maker.types[PRV_LEVEL_THREAD], g_new(LvId, header->tasks->len),
                          g_new(LvId, header->n_threads), g_new(uint32_t, header->n_threads)};
  for (uint32_t i = 0; i < header->applications->len; i++)
    add_application(&maker, i);
}

void prv_objects_clear(PrvObjects *objects) {
  g_free(objects->tasks);
  g_free(objects->threads);
  g_free(objects->task_of_thread);
}
