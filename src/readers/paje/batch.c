#include "batch.h"

#include <stddef.h>

#include "color.h"
#include "model/vectorised.h"

/* A double keeps any number of this many bytes. */
#define LONGEST_REAL 16

static const LvToken *column_of(const PajeBatch *batch, PajeField field) {
  return batch->columns[batch->definition->tokens[field]];
}

LV_VECTORISED static void decode_times(PajeBatch *batch) {
  const LvToken *column = column_of(batch, PAJE_TIME);
  for (size_t i = 0, n_lines = batch->n_lines; i < n_lines; i++) {
    PajeRecord *record = batch->records[i];
    const LvParseResult result = lv_time_parser_parse(&batch->times, column[i], &record->time);
    if (G_UNLIKELY(result != LV_PARSED))
      record->kind = result == LV_TOO_LARGE ? PAJE_TIME_TOO_LARGE : PAJE_BAD_TIME;
  }
}

/* The tokens that the thread's own cache lacks. */
typedef struct {
  size_t count;
  const char *texts[PAJE_BATCH_LINES];
  size_t lengths[PAJE_BATCH_LINES];
  LvId *members[PAJE_BATCH_LINES];
} Strangers;

static void add_stranger(Strangers *strangers, LvToken token, LvId *member) {
  strangers->texts[strangers->count] = token.text;
  strangers->lengths[strangers->count] = token.length;
  strangers->members[strangers->count++] = member;
}

static void look_up(PajeBatch *batch, const Strangers *strangers) {
  if (strangers->count == 0)
    return;
  LvId ids[PAJE_BATCH_LINES];
  lv_builder_strings(batch->builder, strangers->texts, strangers->lengths, strangers->count, ids);
  for (size_t i = 0; i < strangers->count; i++) {
    const LvToken token = {strangers->texts[i], strangers->lengths[i]};
    *strangers->members[i] = ids[i];
    if (token.length < 8)
      *lv_word_cache_entry(&batch->strings, lv_token_word(token)) =
          (LvCachedWord){lv_token_word(token), ids[i]};
  }
}

static inline void decode_string(PajeBatch *batch, LvToken token, LvId *member,
                                 Strangers *strangers) {
  if (token.length < 8) {
    const uint64_t key = lv_token_word(token);
    const LvCachedWord *cached = lv_word_cache_entry(&batch->strings, key);
    *member = (LvId)cached->value;
    if (G_LIKELY(cached->key == key))
      return;
  }
  add_stranger(strangers, token, member);
}

/* Into the member of the records at `offset`, if the definition has the field. */
LV_VECTORISED static void decode_strings(PajeBatch *batch, PajeField field, size_t offset) {
  if (batch->definition->tokens[field] == 0)
    return;
  const LvToken *column = column_of(batch, field);
  Strangers strangers;
  strangers.count = 0;
  for (size_t i = 0, n_lines = batch->n_lines; i < n_lines; i++)
    decode_string(batch, column[i], &G_STRUCT_MEMBER(LvId, batch->records[i], offset), &strangers);
  look_up(batch, &strangers);
}

/* The same for a name or alias, which is mostly new, and LV_NONE where the line lacks it. */
static void decode_new_strings(PajeBatch *batch, PajeField field, size_t offset) {
  const LvToken *column = column_of(batch, field);
  Strangers strangers;
  strangers.count = 0;
  for (size_t i = 0; i < batch->n_lines; i++) {
    LvId *member = &G_STRUCT_MEMBER(LvId, batch->records[i], offset);
    *member = LV_NONE;
    if (batch->definition->tokens[field] != 0 && column[i].text)
      add_stranger(&strangers, column[i], member);
  }
  look_up(batch, &strangers);
}

static void decode_colors(PajeBatch *batch) {
  const LvToken *column = column_of(batch, PAJE_COLOR);
  const bool has_colors = batch->definition->tokens[PAJE_COLOR] != 0;
  for (size_t i = 0; i < batch->n_lines; i++)
    batch->records[i]->color = has_colors && column[i].text ? paje_parse_color(column[i]) : 0;
}

/* The value of a token of 1 to 8 digits, or else LV_UNKNOWN. */
static inline int64_t parse_few_digits(LvToken token) {
  uint64_t faults = token.length - 1 >= 8;
  const int64_t number = faults ? 0 : (int64_t)lv_parse_digits(token.text, token.length, &faults);
  return faults ? LV_UNKNOWN : number;
}

static void decode_numbers(PajeBatch *batch) {
  const LvToken *column = column_of(batch, PAJE_VALUE);
  for (size_t i = 0; i < batch->n_lines; i++) {
    const int64_t whole = parse_few_digits(column[i]);
    batch->records[i]->number = (double)whole;
    if (whole == LV_UNKNOWN && !lv_parse_double(column[i], &batch->records[i]->number))
      batch->records[i]->kind = PAJE_BAD_NUMBER;
  }
}

static void decode_endpoints(PajeBatch *batch, PajeLinkFields *links) {
  const LvToken *column = column_of(batch, PAJE_ENDPOINT);
  Strangers strangers;
  strangers.count = 0;
  for (size_t i = 0, n_lines = batch->n_lines; i < n_lines; i++)
    decode_string(batch, column[i], &links[i].endpoint, &strangers);
  look_up(batch, &strangers);
}

/* A key of up to 15 bytes is kept as it is, and a longer one as 120 bits of hash. */
static void decode_keys(PajeBatch *batch, PajeLinkFields *links) {
  const LvToken *column = column_of(batch, PAJE_KEY);
  for (size_t i = 0, n_lines = batch->n_lines; i < n_lines; i++) {
    const LvToken token = column[i];
    uint64_t *key = links[i].key;
    if (token.length < 16) {
      const size_t n_first = MIN(token.length, 8);
      key[0] = lv_load_word(token.text) & lv_word_mask(n_first);
      key[1] = (lv_load_word(token.text + 8) & lv_word_mask(token.length - n_first)) |
               (uint64_t)token.length << 56;
    } else {
      key[0] = lv_hash_bytes(token.text, token.length, 0);
      key[1] = lv_hash_bytes(token.text, token.length, UINT64_MAX) | (uint64_t)0xff << 56;
    }
  }
}

static inline int64_t parse_count(LvToken token) {
  int64_t count = parse_few_digits(token);
  if (count == LV_UNKNOWN &&
      (!token.text || lv_parse_fixed(token, 0, &count) != LV_PARSED || count < 0))
    return LV_UNKNOWN;
  return count;
}

/* A link's size or tag. One that is a count is no user field any more; returns whether all were. */
static bool decode_counts(PajeBatch *batch, PajeField field, PajeLinkFields *links, size_t offset) {
  const size_t token = batch->definition->tokens[field];
  bool are_all_counts = token != 0;
  for (size_t i = 0, n_lines = batch->n_lines; i < n_lines; i++) {
    const int64_t count = token != 0 ? parse_count(batch->columns[token][i]) : LV_UNKNOWN;
    G_STRUCT_MEMBER(int64_t, &links[i], offset) = count;
    if (count != LV_UNKNOWN)
      batch->columns[token][i].text = NULL;
    else
      are_all_counts = false;
  }
  return are_all_counts;
}

/* Returns how many user fields that has used up. */
static uint32_t decode_links(PajeBatch *batch) {
  PajeLinkFields *links = batch->links + batch->n_links;
  for (size_t i = 0; i < batch->n_lines; i++)
    batch->records[i]->link = batch->n_links++;
  decode_endpoints(batch, links);
  decode_keys(batch, links);
  return decode_counts(batch, PAJE_SIZE, links, offsetof(PajeLinkFields, size)) +
         decode_counts(batch, PAJE_TAG, links, offsetof(PajeLinkFields, tag));
}

/* Fields are text, whatever the header declares. Only a long decimal fraction, such as SMPI's count
 * of flops, becomes a number: each is different, and would take twice the room as a string. */
static LvAttribute decode_user_field(PajeBatch *batch, LvId name, LvToken token) {
  LvAttribute attribute = {name, LV_ATTRIBUTE_DOUBLE, {0}};
  if (token.length >= 8 && token.length <= LONGEST_REAL && memchr(token.text, '.', token.length) &&
      lv_parse_double(token, &attribute.value.real))
    return attribute;
  return (LvAttribute){name,
                       LV_ATTRIBUTE_TEXT,
                       {.natural = lv_token_string(token, &batch->strings, batch->builder)}};
}

static LvId decode_user_fields(PajeBatch *batch, size_t line) {
  LvAttribute attributes[PAJE_MOST_FIELDS];
  size_t count = 0;
  for (size_t i = 0; i < batch->definition->n_user_fields; i++) {
    const PajeUserField field = batch->definition->user_fields[i];
    if (batch->columns[field.token][line].text)
      attributes[count++] = decode_user_field(batch, field.name, batch->columns[field.token][line]);
  }
  return count == 0 ? LV_NO_ATTRIBUTES : lv_builder_attributes(batch->builder, attributes, count);
}

/* SMPI puts one field, mostly with few and short values, on every state. Such a list is remembered
 * under its token, with its name in the value's upper half. */
static void decode_attributes(PajeBatch *batch) {
  const bool has_one_field = batch->definition->n_user_fields == 1;
  const PajeUserField first = batch->definition->user_fields[0];
  for (size_t i = 0, n_lines = batch->n_lines; i < n_lines; i++) {
    const LvToken token = batch->columns[first.token][i];
    if (!has_one_field || !token.text || token.length >= 8) {
      batch->records[i]->attributes = decode_user_fields(batch, i);
      continue;
    }
    const uint64_t key = lv_token_word(token);
    LvCachedWord *cached = lv_word_cache_entry(&batch->attribute_lists, key);
    if (cached->key != key || cached->value >> 32 != first.name)
      *cached = (LvCachedWord){key, (uint64_t)first.name << 32 | decode_user_fields(batch, i)};
    batch->records[i]->attributes = (LvId)cached->value;
  }
}

void paje_batch_decode(PajeBatch *batch) {
  if (batch->n_lines == 0)
    return;
  const PajeKind kind = batch->definition->kind;
  uint32_t n_user_fields = batch->definition->n_user_fields;
  for (size_t i = 0, n_lines = batch->n_lines; i < n_lines; i++) {
    batch->records[i]->kind = (uint8_t)kind;
    batch->records[i]->attributes = LV_NO_ATTRIBUTES;
  }
  if (kind <= PAJE_END_LINK) {
    decode_strings(batch, PAJE_TYPE, offsetof(PajeRecord, type));
    decode_strings(batch, PAJE_CONTAINER, offsetof(PajeRecord, container));
  } else {
    decode_new_strings(batch, PAJE_NAME, offsetof(PajeRecord, name));
    decode_new_strings(batch, PAJE_ALIAS, offsetof(PajeRecord, alias));
    decode_colors(batch);
  }
  const bool is_variable = kind >= PAJE_SET_VARIABLE && kind <= PAJE_SUB_VARIABLE;
  if (is_variable)
    decode_numbers(batch);
  else
    decode_strings(batch, PAJE_VALUE, offsetof(PajeRecord, value));
  if (kind == PAJE_START_LINK || kind == PAJE_END_LINK)
    n_user_fields -= decode_links(batch);
  if (kind <= PAJE_DESTROY_CONTAINER)
    decode_times(batch);
  if (n_user_fields > 0 && !is_variable)
    decode_attributes(batch);
  batch->n_lines = 0;
}
