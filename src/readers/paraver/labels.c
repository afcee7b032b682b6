#include "labels.h"

#include <inttypes.h>
#include <string.h>

#define FIRST_PRESET 42000000
#define COUNTERS_PER_FAMILY 1000000
#define FIRST_CALLER_LINE 80000000
#define FIRST_CALLER 70000000
#define FIRST_SAMPLED_LINE 30000100
#define FIRST_SAMPLED 30000000
#define JOIN_WITH_WAIT 1
/* Larger values of a function are addresses that the merger did not resolve. */
#define LARGEST_INDEX 0xfffff

#define NAME_IN(table, index) ((index) < G_N_ELEMENTS(table) ? (table)[index] : NULL)

/* For traces without a .pcf, and old ones whose labels only describe the counter. */
static const char *const PRESETS[] = {
    [0] = "PAPI_L1_DCM",   [1] = "PAPI_L1_ICM",   [2] = "PAPI_L2_DCM",   [6] = "PAPI_L1_TCM",
    [7] = "PAPI_L2_TCM",   [8] = "PAPI_L3_TCM",   [20] = "PAPI_TLB_DM",  [46] = "PAPI_BR_MSP",
    [50] = "PAPI_TOT_INS", [52] = "PAPI_FP_INS",  [53] = "PAPI_LD_INS",  [54] = "PAPI_SR_INS",
    [55] = "PAPI_BR_INS",  [59] = "PAPI_TOT_CYC", [102] = "PAPI_FP_OPS",
};
static const char *const MPI_CALLS[] = {
    [1] = "MPI_Send",        [2] = "MPI_Recv",       [3] = "MPI_Isend",      [4] = "MPI_Irecv",
    [5] = "MPI_Wait",        [6] = "MPI_Waitall",    [7] = "MPI_Bcast",      [8] = "MPI_Barrier",
    [9] = "MPI_Reduce",      [10] = "MPI_Allreduce", [19] = "MPI_Comm_rank", [20] = "MPI_Comm_size",
    [23] = "MPI_Comm_split", [31] = "MPI_Init",      [32] = "MPI_Finalize",  [41] = "MPI_Sendrecv",
};
static const char *const POSIX_CALLS[] = {
    [1] = "read", [2] = "write", [11] = "open", [14] = "close"};

/* Labels are "NAME [description]", "NAME (description)" or "(NAME) description". */
static char *dup_counter_name(const PrvEventType *type, const char *label) {
  const char *papi = strstr(label, "PAPI_");
  const uint64_t preset = (type->number - FIRST_PRESET) % COUNTERS_PER_FAMILY;
  const char *known =
      type->number < FIRST_PRESET + 2 * COUNTERS_PER_FAMILY ? NAME_IN(PRESETS, preset) : NULL;
  const char *name = papi ?: known ?: label + (*label == '(');
  if (g_str_has_prefix(name, "Absolute "))
    name += strlen("Absolute ");
  const char *suffix = type->rule.mode == LV_COUNTER_TOTAL ? " (absolute)" : "";
  if (!*name)
    return g_strdup_printf("Counter %" PRIu64, type->number);
  g_autofree char *word = g_strndup(name, strcspn(name, "()["));
  if (papi)
    word[strcspn(word, " \t")] = '\0';
  return g_strconcat(g_strchomp(word), suffix, NULL);
}

char *prv_dup_type_name(const PrvEventType *type) {
  const char *label = type->labels ? type->labels->label : "";
  if (type->rule.meaning == PRV_HARDWARE)
    return dup_counter_name(type, label);
  if (*label)
    return g_strndup(label, strlen(label) - g_str_has_suffix(label, ":"));
  return g_strdup(type->rule.name) ?: g_strdup_printf("Event %" PRIu64, type->number);
}

/* Extrae shortens a long label to "begin..end [the whole label]". */
static char *dup_label(const PrvPair *pair) {
  const char *label = prv_pcf_value(pair->type->labels, pair->value);
  const char *dots = label ? strstr(label, "..") : NULL;
  const char *whole = dots ? strstr(dots, " [") : NULL;
  if (whole && g_str_has_suffix(whole, "]") &&
      strncmp(whole + 2, label, (size_t)(dots - label)) == 0)
    return g_strndup(whole + 2, strlen(whole) - 3);
  return g_strdup(label);
}

static char *dup_number(const PrvPair *pair) {
  return pair->is_negative ? g_strdup_printf("%" PRId64, (int64_t)pair->value)
                           : g_strdup_printf("%" PRIu64, pair->value);
}

static char *dup_call_name(const PrvPair *pair) {
  const PrvRule *rule = &pair->type->rule;
  if (rule->name)
    return g_strdup(rule->name);
  if (rule->role == PRV_LOCK)
    return g_strdup(pair->value == PRV_LOCK_REQUESTED ? "OpenMP lock" : "OpenMP unlock");
  if (rule->role == PRV_JOIN)
    return g_strdup(pair->value == JOIN_WITH_WAIT ? "OpenMP implicit barrier" : "OpenMP join");
  char *label = dup_label(pair);
  if (label && rule->role == PRV_POSIX_IO && g_str_has_suffix(label, "()"))
    label[strlen(label) - 2] = '\0';
  if (label)
    return label;
  g_autofree char *number = dup_number(pair);
  if (rule->role == PRV_POSIX_IO)
    return g_strdup(NAME_IN(POSIX_CALLS, pair->value)) ?: g_strconcat("I/O call ", number, NULL);
  if (rule->role >= PRV_MPI)
    return g_strdup(NAME_IN(MPI_CALLS, pair->value)) ?: g_strconcat("MPI call ", number, NULL);
  if (pair->value > LARGEST_INDEX)
    return g_strdup_printf("Function 0x%" PRIx64, pair->value);
  return g_strconcat(rule->role == PRV_RUNTIME ? "Call " : "Function ", number, NULL);
}

char *prv_dup_value_name(const PrvPair *pair) {
  return pair->type->rule.meaning == PRV_CALL ? dup_call_name(pair)
                                              : dup_label(pair) ?: dup_number(pair);
}

/* From "71 (a.c, program)" or "a.c:71 [a.c:71, program]". NULL if the line is unknown. */
static char *dup_source_file(const PrvPair *pair, uint64_t *line) {
  g_autofree char *label = dup_label(pair);
  if (!label)
    return NULL;
  char *rest = NULL;
  *line = g_ascii_strtoull(label, &rest, 10);
  if (g_str_has_prefix(rest, " ("))
    return *line > 0 ? g_strndup(rest + 2, strcspn(rest + 2, ",)")) : NULL;
  const char *colon = strchr(label, ':');
  *line = colon ? g_ascii_strtoull(colon + 1, NULL, 10) : 0;
  return *line > 0 ? g_strndup(label, (size_t)(colon - label)) : NULL;
}

static void add_text(GArray *list, LvBuilder *builder, const char *name, const char *text) {
  const LvAttribute attribute = {lv_builder_string(builder, name, -1),
                                 LV_ATTRIBUTE_TEXT,
                                 {.natural = lv_builder_string(builder, text, -1)}};
  g_array_append_val(list, attribute);
}

static void add_note(GArray *list, LvBuilder *builder, const PrvPair *note) {
  const uint64_t type = note->type->number;
  const bool is_own_line = note->type->rule.meaning == PRV_SOURCE || type == FIRST_SAMPLED_LINE;
  const uint64_t family = type > FIRST_CALLER_LINE    ? FIRST_CALLER_LINE
                          : type > FIRST_CALLER       ? FIRST_CALLER
                          : type > FIRST_SAMPLED_LINE ? FIRST_SAMPLED_LINE
                                                      : FIRST_SAMPLED;
  const bool is_line = is_own_line || family == FIRST_CALLER_LINE || family == FIRST_SAMPLED_LINE;
  uint64_t line = 0;
  g_autofree char *text = is_line ? dup_source_file(note, &line) : prv_dup_value_name(note);
  if (!text)
    return;
  if (is_own_line) {
    add_text(list, builder, "file", text);
    const LvAttribute number = {
        lv_builder_string(builder, "line", -1), LV_ATTRIBUTE_UNSIGNED, {.natural = line}};
    g_array_append_val(list, number);
    return;
  }
  g_autofree char *name =
      g_strdup_printf("caller %" PRIu64 "%s", type - family, is_line ? " line" : "");
  g_autofree char *place = is_line ? g_strdup_printf("%s:%" PRIu64, text, line) : NULL;
  add_text(list, builder, name, place ?: text);
}

LvId prv_intern_notes(LvBuilder *builder, const PrvPair *notes, size_t n_notes) {
  g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(LvAttribute));
  for (size_t i = 0; i < n_notes; i++)
    if (notes[i].value != 0)
      add_note(list, builder, &notes[i]);
  return lv_builder_attributes(builder, (const LvAttribute *)list->data, list->len);
}
