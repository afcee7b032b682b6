/* The model's types, values and tracks. They are defined as records first use them, so in an order
 * that does not depend on the number of threads. */
#include "session.h"

#include <inttypes.h>
#include <math.h>

/* Beyond this, an unknown type's values are quantities or addresses rather than names. */
#define MOST_UNLABELLED 1000

enum {
  OTHER_PRIORITY,
  STATE_PRIORITY,
  CALL_STACK_PRIORITY
};

static const struct {
  const char *name;
  LvCategory category;
} STATES[] = {
    {"Idle", LV_CATEGORY_IDLE},
    {"Running", LV_CATEGORY_USEFUL},
    {"Not created", LV_CATEGORY_IDLE},
    {"Waiting a message", LV_CATEGORY_MPI_POINT_TO_POINT},
    {"Blocking Send", LV_CATEGORY_MPI_POINT_TO_POINT},
    {"Synchronization", LV_CATEGORY_RUNTIME},
    {"Test/Probe", LV_CATEGORY_MPI_POINT_TO_POINT},
    {"Scheduling and Fork/Join", LV_CATEGORY_OPENMP},
    {"Wait/WaitAll", LV_CATEGORY_MPI_POINT_TO_POINT},
    {"Blocked", LV_CATEGORY_IDLE},
    {"Immediate Send", LV_CATEGORY_MPI_POINT_TO_POINT},
    {"Immediate Receive", LV_CATEGORY_MPI_POINT_TO_POINT},
    {"I/O", LV_CATEGORY_IO},
    {"Group Communication", LV_CATEGORY_MPI_COLLECTIVE},
    {"Tracing Disabled", LV_CATEGORY_OVERHEAD},
    {"Others", LV_CATEGORY_MPI_OTHER},
    {"Send Receive", LV_CATEGORY_MPI_POINT_TO_POINT},
    {"Memory transfer", LV_CATEGORY_ACCELERATOR},
    {"Profiling", LV_CATEGORY_OVERHEAD},
    {"On-line analysis", LV_CATEGORY_OVERHEAD},
    {"Remote memory access", LV_CATEGORY_MPI_OTHER},
};

static LvType new_type(PrvSession *session, LvKind kind, const char *name, int priority) {
  return (LvType){.kind = kind,
                  .name = lv_builder_string(session->builder, name, -1),
                  .parent = session->objects.thread_type,
                  .priority = priority};
}

static LvId add_type(PrvSession *session, LvKind kind, const char *name, int priority) {
  const LvType type = new_type(session, kind, name, priority);
  return lv_builder_add_type(session->builder, &type);
}

static LvId add_link_value(PrvSession *session, const char *name) {
  const LvId string = lv_builder_string(session->builder, name, -1);
  const LvType type = {.kind = LV_KIND_LINK, .name = string, .parent = LV_ROOT};
  const LvValue value = {.type = lv_builder_add_type(session->builder, &type), .name = string};
  return lv_builder_add_value(session->builder, &value);
}

void prv_define_types(PrvSession *session) {
  session->region_type = add_type(session, LV_KIND_STATE, "Region", OTHER_PRIORITY);
  session->states.id = add_type(session, LV_KIND_STATE, "State", STATE_PRIORITY);
  session->collective_type = add_type(session, LV_KIND_COLLECTIVE, "Collective", 0);
  session->team_type = add_type(session, LV_KIND_COLLECTIVE, "Team", 0);
  session->io_type = add_type(session, LV_KIND_IO, "I/O", 0);
  session->link_values[LV_LINK_MESSAGE] = add_link_value(session, "Message");
  session->link_values[LV_LINK_RELATION] = add_link_value(session, "Task creation");
}

void prv_rank_types(PrvSession *session) {
  const LvType region = new_type(session, LV_KIND_STATE, "Region",
                                 session->has_call_stack ? CALL_STACK_PRIORITY : OTHER_PRIORITY);
  lv_builder_update_type(session->builder, session->region_type, &region);
}

void prv_define_type(PrvSession *session, PrvEventType *type) {
  const PrvMeaning meaning = type->rule.meaning;
  const bool counts = meaning == PRV_HARDWARE || meaning == PRV_NUMBER;
  const LvKind kind = counts                 ? LV_KIND_COUNTER
                      : meaning == PRV_POINT ? LV_KIND_EVENT
                                             : LV_KIND_STATE;
  g_autofree char *name = prv_dup_type_name(type);
  session->input->lacks_labels |= type->is_guessed && !type->labels;
  /* Types are chosen by name, so these two must stay unique. */
  g_autofree char *unique = g_str_equal(name, "State") || g_str_equal(name, "Region")
                                ? g_strdup_printf("%s %" PRIu64, name, type->number)
                                : NULL;
  type->definition = new_type(session, kind, unique ?: name, OTHER_PRIORITY);
  type->definition.number = LV_NUMBER_UNSIGNED;
  type->definition.mode = type->rule.mode;
  type->definition.scale = type->labels ? pow(10, -type->labels->values->precision) : 1;
  type->definition.has_numbers =
      meaning == PRV_POINT && !type->rule.name &&
      (!type->labels || g_hash_table_size(type->labels->values->labels) == 0);
  type->id = lv_builder_add_type(session->builder, &type->definition);
  if (meaning == PRV_HARDWARE)
    type->index = session->n_hardware_counters++;
}

void prv_make_signed(PrvSession *session, PrvEventType *type) {
  if (type->definition.number == LV_NUMBER_SIGNED)
    return;
  type->definition.number = LV_NUMBER_SIGNED;
  lv_builder_update_type(session->builder, type->id, &type->definition);
}

/* The number decides the category, since Dimemas gives different states one name. Only Running is
 * useful. */
static LvValue describe_state(PrvSession *session, uint64_t state) {
  const bool is_known = state < G_N_ELEMENTS(STATES);
  g_autofree char *numbered = g_strdup_printf("State %" PRId64, (int64_t)state);
  const char *name = prv_pcf_state(session->input->pcf, state)
                         ?: is_known ? STATES[state].name
                                     : numbered;
  session->input->lacks_labels |= name == numbered;
  LvCategory category = is_known ? STATES[state].category : lv_category_of_name(name);
  if (!is_known && category == LV_CATEGORY_USEFUL)
    category = LV_CATEGORY_RUNTIME;
  return (LvValue){session->states.id, lv_builder_string(session->builder, name, -1),
                   prv_pcf_state_color(session->input->pcf, state), category, LV_NO_ATTRIBUTES};
}

static LvValue describe_event(PrvSession *session, const PrvPair *pair, LvId attributes) {
  PrvEventType *type = pair->type;
  g_autofree char *name = prv_dup_value_name(pair);
  const LvId string = lv_builder_string(session->builder, name, -1);
  session->input->lacks_labels |=
      !prv_pcf_value(type->labels, pair->value) && *name && g_ascii_isdigit(name[strlen(name) - 1]);
  if (type->rule.meaning == PRV_CALL)
    return (LvValue){session->region_type, string, 0, type->rule.category, attributes};
  if (type->is_guessed && !prv_pcf_value(type->labels, pair->value) &&
      ++type->n_unlabelled == MOST_UNLABELLED)
    g_array_append_val(session->numeric_types, type->number);
  return (LvValue){type->id, string, prv_pcf_value_color(session->input->pcf, pair->value),
                   LV_CATEGORY_BY_NAME, attributes};
}

LvId prv_find_value(PrvSession *session, const PrvPair *pair, LvId attributes) {
  PrvEventType *type = pair->type;
  if (!type->values) {
    type->values = g_hash_table_new(NULL, NULL);
    type->small_values = g_new0(LvId, PRV_N_SMALL_VALUES);
  }
  /* Once the type is known to be a number, this pass's result is not used. */
  const uint64_t key = type->n_unlabelled < MOST_UNLABELLED ? pair->value : 0;
  const LvId known = GPOINTER_TO_UINT(g_hash_table_lookup(type->values, PRV_KEY(key)));
  if (known != 0)
    return known - 1;

  const LvValue value = type == &session->states ? describe_state(session, pair->value)
                                                 : describe_event(session, pair, attributes);
  const LvId id = lv_builder_add_value(session->builder, &value);
  g_hash_table_insert(type->values, PRV_KEY(key), GUINT_TO_POINTER(id + 1));
  if (key < PRV_N_SMALL_VALUES)
    type->small_values[key] = id + 1;
  if (type->rule.role == PRV_COLLECTIVE) {
    g_array_set_size(session->patterns, id + 1);
    g_array_index(session->patterns, LvCollectivePattern, id) =
        prv_pattern_of(lv_builder_text(session->builder, value.name));
  }
  return id;
}

LvTrackWriter *prv_track(PrvSession *session, LvId container, LvId type) {
  /* The table hashes only the low half. */
  void *key = PRV_KEY((uint64_t)type << 32 | (uint32_t)(container + type * 0x9e3779b1U));
  LvTrackWriter *track = g_hash_table_lookup(session->tracks, key);
  if (G_UNLIKELY(!track)) {
    track = lv_writer_track(session->writer, container, type);
    g_hash_table_insert(session->tracks, key, track);
  }
  return track;
}
