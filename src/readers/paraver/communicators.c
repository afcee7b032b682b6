/* The `c:` and `i:` lines, and who waits for whom in each collective. */
#include "session.h"

typedef struct {
  LvId group;
  GArray *members; /* of containers */
} Communicator;

enum {
  FIELD_APPLICATION = 1,
  FIELD_ID,
  FIELD_SIZE,
  FIELD_FIRST_MEMBER
};
enum {
  FIELD_FIRST_SIDE = 3,
  FIELD_SECOND_SIDE = 5,
  N_INTER_FIELDS = 7
};

static void free_communicator(void *data) {
  g_array_unref(((Communicator *)data)->members);
  g_free(data);
}

GHashTable *prv_communicators_new(void) {
  return g_hash_table_new_full(NULL, NULL, NULL, free_communicator);
}

/* Each application numbers its own. Ids are arbitrary, but none needs its top bits. */
static void *key_of(uint64_t application, uint64_t id) {
  return PRV_KEY(id ^ application << 43);
}

/* NULL unless all fields after the first are numbers. */
static GArray *parse_fields(LvToken line) {
  g_autofree char *text = g_strndup(line.text, line.length);
  g_autoptr(GArray) numbers = g_array_new(FALSE, TRUE, sizeof(uint64_t));
  g_array_set_size(numbers, 1);
  char *next = g_strchomp(text) + 1;
  while (*next == ':') {
    const char *start = next + 1;
    const uint64_t number = g_ascii_strtoull(start, &next, 10);
    if (next == start)
      return NULL;
    g_array_append_val(numbers, number);
  }
  return *next == '\0' ? g_steal_pointer(&numbers) : NULL;
}

/* Old tracers list a task -1, which is left out. */
static void add_tasks(const PrvSession *session, GArray *members, const uint64_t *fields) {
  for (uint64_t i = 0; i < fields[FIELD_SIZE]; i++) {
    const uint32_t task = prv_header_find_task(session->input->header, fields[FIELD_APPLICATION],
                                               fields[FIELD_FIRST_MEMBER + i]);
    if (task != LV_NONE)
      g_array_append_val(members, session->objects.tasks[task]);
  }
}

static void add_side(const PrvSession *session, GArray *members, const uint64_t *fields, int side) {
  const Communicator *known =
      g_hash_table_lookup(session->communicators, key_of(fields[FIELD_APPLICATION], fields[side]));
  if (known && members->len + known->members->len <= session->input->header->tasks->len)
    g_array_append_vals(members, known->members->data, known->members->len);
}

bool prv_define_communicator(PrvSession *session, LvToken line) {
  g_autoptr(GArray) numbers = parse_fields(line);
  if (!numbers || numbers->len < FIELD_FIRST_MEMBER)
    return false;
  const uint64_t *fields = (const uint64_t *)numbers->data;
  const bool joins_two = g_ascii_tolower(line.text[0]) == 'i';
  if (joins_two ? numbers->len != N_INTER_FIELDS
                : numbers->len - FIELD_FIRST_MEMBER != fields[FIELD_SIZE])
    return false;
  /* A short line may stand for a million members, so the end of the chunk is too late to stop. */
  if (g_cancellable_is_cancelled(session->input->load->cancellable))
    return true;

  Communicator *communicator = g_new(Communicator, 1);
  GArray *members = communicator->members = g_array_new(FALSE, FALSE, sizeof(LvId));
  if (joins_two) {
    add_side(session, members, fields, FIELD_FIRST_SIDE);
    add_side(session, members, fields, FIELD_SECOND_SIDE);
  } else {
    add_tasks(session, members, fields);
  }
  g_autofree char *name = g_strdup_printf("%scommunicator %" G_GUINT64_FORMAT,
                                          joins_two ? "inter" : "", fields[FIELD_ID]);
  communicator->group =
      members->len == 0
          ? LV_NONE
          : lv_builder_add_group(session->builder, lv_builder_string(session->builder, name, -1),
                                 (const LvId *)members->data, members->len);
  g_hash_table_insert(session->communicators, key_of(fields[FIELD_APPLICATION], fields[FIELD_ID]),
                      communicator);
  return true;
}

LvId prv_find_communicator(const PrvSession *session, uint32_t task, uint64_t id) {
  const PrvTask *found = &g_array_index(session->input->header->tasks, PrvTask, task);
  const Communicator *communicator =
      g_hash_table_lookup(session->communicators, key_of(found->application, id));
  return communicator ? communicator->group : LV_NONE;
}

/* A nonblocking collective's call waits for nobody. */
LvCollectivePattern prv_pattern_of(const char *call) {
  static const struct {
    const char *prefix;
    LvCollectivePattern pattern;
  } patterns[] = {
      {"MPI_Barrier", LV_COLLECTIVE_BARRIER},
      {"MPI_All", LV_COLLECTIVE_ALL_TO_ALL},
      {"MPI_Reduce_scatter", LV_COLLECTIVE_ALL_TO_ALL},
      {"MPI_Bcast", LV_COLLECTIVE_ONE_TO_ALL},
      {"MPI_Scatter", LV_COLLECTIVE_ONE_TO_ALL},
      {"MPI_Reduce", LV_COLLECTIVE_ALL_TO_ONE},
      {"MPI_Gather", LV_COLLECTIVE_ALL_TO_ONE},
      {"MPI_Scan", LV_COLLECTIVE_SCAN},
      {"MPI_Exscan", LV_COLLECTIVE_SCAN},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
    if (g_ascii_strncasecmp(call, patterns[i].prefix, strlen(patterns[i].prefix)) == 0)
      return patterns[i].pattern;
  return LV_COLLECTIVE_OTHER;
}
