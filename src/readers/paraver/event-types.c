#include "event-types.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

struct PrvEventTypes {
  const PrvPcf *pcf;
  GHashTable *choices;
  GMutex lock;
  GHashTable *types;
};

typedef struct {
  uint64_t first;
  uint64_t count;
  PrvRule rule;
  const char *label; /* if set, the number means this only where the .pcf calls it so */
} KnownType;

#define CALL(number, role, category, name)                                                         \
  { (number), 1, {PRV_CALL, (role), LV_CATEGORY_##category, (name), 0, 0}, NULL }
#define DETAIL(number, whose, which)                                                               \
  { (number), 1, {.meaning = PRV_DETAIL, .role = (whose), .detail = (which)}, NULL }
#define COUNTERS(first, count, how, kind)                                                          \
  { (first), (count), {.meaning = (how), .mode = LV_COUNTER_##kind}, NULL }
#define OTHERS(first, count, how, called)                                                          \
  { (first), (count), {.meaning = (how), .name = (called)}, NULL }

/* The first match wins. Calls come first, MPI's foremost, since their place gives their `open_bit`.
 */
static const KnownType KNOWN[] = {
    CALL(50000001, PRV_MPI, MPI_POINT_TO_POINT, NULL),
    CALL(50000002, PRV_COLLECTIVE, MPI_COLLECTIVE, NULL),
    CALL(50000003, PRV_MPI, MPI_OTHER, NULL),
    CALL(50000004, PRV_MPI, MPI_OTHER, NULL),
    CALL(50000005, PRV_MPI_IO, IO, NULL),
    CALL(PRV_APPLICATION_TYPE, PRV_FRAME, USEFUL, "Application"),
    CALL(40000002, PRV_FRAME, OVERHEAD, "Trace initialization"),
    CALL(40000003, PRV_FRAME, OVERHEAD, "Trace buffer flush"),
    CALL(40000004, PRV_POSIX_IO, IO, NULL),
    CALL(60000001, PRV_FORK, OPENMP, "OpenMP parallel"),
    CALL(60000002, PRV_RUNTIME, USEFUL, "OpenMP worksharing"),
    CALL(60000005, PRV_RUNTIME, OPENMP, "OpenMP barrier"),
    CALL(60000006, PRV_LOCK, OPENMP, NULL),
    CALL(60000007, PRV_LOCK, OPENMP, NULL),
    CALL(60000016, PRV_JOIN, OPENMP, NULL),
    CALL(60000018, PRV_OUTLINED, USEFUL, NULL),
    CALL(60000019, PRV_FUNCTION, USEFUL, NULL),
    CALL(60000020, PRV_FUNCTION, USEFUL, NULL),
    CALL(60000022, PRV_FUNCTION, OPENMP, "OpenMP taskwait"),
    CALL(60000023, PRV_FUNCTION, USEFUL, NULL),
    CALL(60000024, PRV_FUNCTION, OPENMP, "OpenMP create task"),
    CALL(61000000, PRV_RUNTIME, RUNTIME, NULL),
    CALL(63000000, PRV_RUNTIME, ACCELERATOR, NULL),
    CALL(63000006, PRV_RUNTIME, USEFUL, NULL),
    /* COMPSs */
    {8000000,
     1,
     {.meaning = PRV_CALL, .role = PRV_RUNTIME, .category = LV_CATEGORY_USEFUL},
     "Task"},

    DETAIL(50100001, PRV_COLLECTIVE, PRV_SENT),
    DETAIL(50100002, PRV_COLLECTIVE, PRV_RECEIVED),
    DETAIL(50100003, PRV_COLLECTIVE, PRV_IS_ROOT),
    DETAIL(50100004, PRV_COLLECTIVE, PRV_COMMUNICATOR),
    DETAIL(50000110, PRV_MPI_IO, PRV_BYTES),
    DETAIL(40000010, PRV_POSIX_IO, PRV_DESCRIPTOR),
    DETAIL(40000011, PRV_POSIX_IO, PRV_BYTES),
    DETAIL(PRV_FILE_NAME_TYPE, PRV_POSIX_IO, PRV_FILE),

    OTHERS(60000118, 3, PRV_SOURCE, NULL),
    OTHERS(60000123, 2, PRV_SOURCE, NULL),
    OTHERS(63000106, 1, PRV_SOURCE, NULL),
    OTHERS(30000000, 1, PRV_POINT, "Sampled function"),
    OTHERS(30000001, 199, PRV_NOTE, NULL),
    OTHERS(70000001, 199, PRV_NOTE, NULL),
    OTHERS(80000001, 199, PRV_NOTE, NULL),
    OTHERS(40000013, 1, PRV_NUMBER, "I/O descriptor type"),
    OTHERS(40000018, 1, PRV_NUMBER, "Tracing mode"),
    OTHERS(40000033, 1, PRV_NUMBER, "Executing CPU"),
    OTHERS(40000036, 1, PRV_NUMBER, "Process identifier"),
    OTHERS(40000050, 1, PRV_NUMBER, "Raw clock"),
    OTHERS(41999999, 1, PRV_NUMBER, "Active hardware counter set"),
    OTHERS(50001000, 4, PRV_NUMBER, NULL),
    OTHERS(60000028, 1, PRV_NUMBER, "Task identifier"),

    COUNTERS(45000000, 16, PRV_NUMBER, DELTA), /* getrusage */
    COUNTERS(42000000, 1000000, PRV_HARDWARE, DELTA),
    COUNTERS(43000000, 1000000, PRV_HARDWARE, TOTAL),
    COUNTERS(44000000, 1000000, PRV_HARDWARE, DELTA),
    COUNTERS(45000000, 1000000, PRV_HARDWARE, TOTAL),
    COUNTERS(46000000, 1000000, PRV_HARDWARE, DELTA),
    COUNTERS(47000000, 1000000, PRV_HARDWARE, TOTAL),
};
G_STATIC_ASSERT(G_N_ELEMENTS(KNOWN) <= 64);

static const struct {
  const char *word;
  PrvRule rule;
} CHOICES[] = {
    {"level", {.meaning = PRV_NUMBER, .mode = LV_COUNTER_LEVEL}},
    {"delta", {.meaning = PRV_NUMBER, .mode = LV_COUNTER_DELTA}},
    {"total", {.meaning = PRV_NUMBER, .mode = LV_COUNTER_TOTAL}},
    {"call", {.meaning = PRV_CALL, .role = PRV_FUNCTION}},
    {"stack", {.meaning = PRV_STACK}},
    {"state", {.meaning = PRV_STATE}},
    {"point", {.meaning = PRV_POINT}},
    {"ignore", {.meaning = PRV_IGNORED}},
};

static bool add_choice(GHashTable *choices, const char *text) {
  g_auto(GStrv) sides = g_strsplit(text, "=", 2);
  guint64 type = 0;
  if (g_strv_length(sides) != 2 ||
      !g_ascii_string_to_unsigned(sides[0], 10, 0, G_MAXUINT64, &type, NULL))
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS(CHOICES); i++) {
    if (g_str_equal(sides[1], CHOICES[i].word)) {
      g_hash_table_insert(choices, PRV_KEY(type), (void *)&CHOICES[i].rule);
      return true;
    }
  }
  return false;
}

GHashTable *prv_choices_parse(const char *text, GError **error) {
  g_autoptr(GHashTable) choices = g_hash_table_new(NULL, NULL);
  g_auto(GStrv) items = g_strsplit(text ?: "", ",", -1);
  for (char **item = items; *item; item++) {
    if (add_choice(choices, *item))
      continue;
    g_autoptr(GString) words = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CHOICES); i++)
      g_string_append_printf(words, "%s%s", i > 0 ? ", " : "", CHOICES[i].word);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                _("--event-type cannot be “%s”. Give a type's number, “=” and one of: %s."), *item,
                words->str);
    return NULL;
  }
  return g_steal_pointer(&choices);
}

void prv_choices_add_level(GHashTable *choices, uint64_t type) {
  g_hash_table_insert(choices, PRV_KEY(type), (void *)&CHOICES[0].rule);
}

static void find_meaning(const PrvEventTypes *types, PrvEventType *type) {
  const PrvRule *chosen = g_hash_table_lookup(types->choices, PRV_KEY(type->number));
  if (chosen) {
    type->rule = *chosen;
    return;
  }
  const PrvPcfType *labels = type->labels;
  for (size_t i = 0; i < G_N_ELEMENTS(KNOWN); i++) {
    if (type->number - KNOWN[i].first < KNOWN[i].count &&
        (!KNOWN[i].label || (labels && g_str_equal(labels->label, KNOWN[i].label)))) {
      type->rule = KNOWN[i].rule;
      type->open_bit = type->rule.role >= PRV_RUNTIME ? (uint64_t)1 << i : 0;
      return;
    }
  }
  const bool is_number =
      labels && (g_hash_table_size(labels->values->labels) == 0 || labels->values->precision > 0);
  type->rule.meaning = is_number ? PRV_NUMBER : PRV_STATE;
  type->is_guessed = true;
}

void prv_event_type_clear(PrvEventType *type) {
  g_free(type->small_values);
  g_clear_pointer(&type->values, g_hash_table_unref);
}

static void free_type(void *type) {
  prv_event_type_clear(type);
  g_free(type);
}

PrvEventTypes *prv_event_types_new(const PrvPcf *pcf, GHashTable *choices) {
  PrvEventTypes *types = g_new0(PrvEventTypes, 1);
  types->pcf = pcf;
  types->choices = choices;
  types->types = g_hash_table_new_full(NULL, NULL, NULL, free_type);
  g_mutex_init(&types->lock);
  return types;
}

void prv_event_types_free(PrvEventTypes *types) {
  g_hash_table_unref(types->types);
  g_mutex_clear(&types->lock);
  g_free(types);
}

PrvEventType *prv_event_types_get(PrvEventTypes *types, uint64_t number) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&types->lock);
  PrvEventType *type = g_hash_table_lookup(types->types, PRV_KEY(number));
  if (type)
    return type;
  type = g_new(PrvEventType, 1);
  *type = (PrvEventType){.number = number,
                         .labels = prv_pcf_type(types->pcf, number),
                         .id = LV_NONE,
                         .index = LV_NONE};
  find_meaning(types, type);
  g_hash_table_insert(types->types, PRV_KEY(number), type);
  return type;
}
