#include "last-line.h"

static gboolean begins_with(void *key, void *id, void *digits) {
  uint64_t head = GPOINTER_TO_SIZE(key) / 10;
  while (head > GPOINTER_TO_SIZE(digits))
    head /= 10;
  return head == GPOINTER_TO_SIZE(digits);
}

static bool begins_another(const PrvEventType *type, uint64_t value) {
  return (type->values && g_hash_table_find(type->values, begins_with, PRV_KEY(value))) ||
         (type->labels &&
          g_hash_table_find(type->labels->values->labels, begins_with, PRV_KEY(value)));
}

/* Whether it stands for a name, and so is no quantity. */
static bool is_code(const PrvPair *pair) {
  const PrvEventType *type = pair->type;
  const bool is_used = type->values && g_hash_table_contains(type->values, PRV_KEY(pair->value));
  return is_used || (type->rule.meaning != PRV_NUMBER && prv_pcf_value(type->labels, pair->value));
}

static bool ends_in_a_whole_number(const PrvSession *session, const PrvRecord *record,
                                   LvToken line) {
  const char *end = line.text + line.length;
  if (g_ascii_isspace(end[-1]) || (end[-1] == '0' && end[-2] == ':'))
    return true;
  if (record->kind == PRV_RECORD_STATE) /* one that is the last of all ends with the run */
    return record->end >= session->input->header->end &&
           !begins_another(&session->states, record->state);
  if (record->kind != PRV_RECORD_EVENTS || record->n_pairs == 0 ||
      record->notes != LV_NO_ATTRIBUTES)
    return false;
  const PrvPair *last = &record->pairs[record->n_pairs - 1];
  return is_code(last) && !begins_another(last->type, last->value);
}

bool prv_last_record_is_whole(const PrvSession *session, const PrvRecord *record, LvToken line) {
  const LvTime end = session->input->header->end;
  if (record->kind == PRV_RECORD_OTHER)
    return session->latest >= end && !g_ascii_isalnum(*record->text.text);
  if (record->kind > PRV_RECORD_OTHER)
    return false;
  const LvTime reach = record->kind == PRV_RECORD_STATE ? record->end : record->time;
  return MAX(session->latest, reach) >= end && ends_in_a_whole_number(session, record, line);
}
