#include "decoder.h"

#include "readers/numbers.h"

PajeDecoder *paje_decoder_new(LvBuilder *builder, int decimals) {
  PajeDecoder *decoder = g_new0(PajeDecoder, 1);
  decoder->builder = builder;
  decoder->decimals = decimals;
  decoder->definitions = g_ptr_array_new();
  return decoder;
}

void paje_decoder_free(PajeDecoder *decoder) {
  g_ptr_array_unref(decoder->definitions);
  g_free(decoder->records);
  g_free(decoder);
}

bool paje_decoder_learn(PajeDecoder *decoder, const PajeHeader *header) {
  size_t count = 0;
  const PajeDefinition *const *definitions = paje_header_definitions(header, &count);
  const bool has_grown = decoder->n_learnt < count;
  for (; decoder->n_learnt < count; decoder->n_learnt++) {
    const PajeDefinition *definition = definitions[decoder->n_learnt];
    if (definition->id >= decoder->definitions->len)
      g_ptr_array_set_size(decoder->definitions, (int)definition->id + 1);
    decoder->definitions->pdata[definition->id] = (void *)definition;
  }
  return has_grown;
}

static inline LvId string_of(PajeDecoder *decoder, size_t token) {
  return lv_token_string(decoder->line.tokens[token], &decoder->strings, decoder->builder);
}

static inline const PajeDefinition *find_definition(PajeDecoder *decoder) {
  const LvId id = string_of(decoder, 0);
  return id < decoder->definitions->len ? decoder->definitions->pdata[id] : NULL;
}

static LvId decode_user_fields(PajeDecoder *decoder, const PajeDefinition *definition,
                               size_t size_token, size_t tag_token) {
  LvAttribute attributes[PAJE_MOST_FIELDS];
  size_t count = 0;
  for (size_t i = 0; i < definition->n_user_fields; i++) {
    const PajeUserField field = definition->user_fields[i];
    if (field.token < decoder->line.n_tokens && field.token != size_token &&
        field.token != tag_token)
      attributes[count++] = (LvAttribute){
          field.name, LV_ATTRIBUTE_TEXT, {.natural = string_of(decoder, field.token)}};
  }
  if (count != 1)
    return count == 0 ? LV_NO_ATTRIBUTES
                      : lv_builder_attributes(decoder->builder, attributes, count);
  /* SMPI puts one field, with few values, on every state. */
  const uint64_t key = ~((uint64_t)attributes[0].name << 32 | attributes[0].value.natural);
  LvCachedWord *cached = lv_word_cache_entry(&decoder->attribute_lists, key);
  if (cached->key != key)
    *cached = (LvCachedWord){key, lv_builder_attributes(decoder->builder, attributes, 1)};
  return (LvId)cached->value;
}

/* Returns `token` if it is there and holds a count, else 0. */
static inline size_t decode_count(const PajeLine *line, size_t token, int64_t *count) {
  *count = LV_UNKNOWN;
  if (token == 0 || token >= line->n_tokens)
    return 0;
  const LvToken text = line->tokens[token];
  uint64_t faults = text.length - 1 >= 8;
  int64_t value = faults ? 0 : (int64_t)lv_parse_digits(text.text, text.length, &faults);
  if (faults && (lv_parse_any_fixed(text, 0, &value) != LV_PARSED || value < 0))
    return 0;
  *count = value;
  return token;
}

/* A key of up to 15 bytes is kept as it is, and a longer one as 120 bits of hash. */
static inline void decode_key(LvToken token, uint64_t *key) {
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

static inline void decode_link(PajeDecoder *decoder, const PajeDefinition *definition,
                               PajeRecord *record) {
  const uint8_t *fields = definition->tokens;
  record->value = string_of(decoder, fields[PAJE_VALUE]);
  record->endpoint = string_of(decoder, fields[PAJE_ENDPOINT]);
  decode_key(decoder->line.tokens[fields[PAJE_KEY]], record->key);
  const size_t size_token = decode_count(&decoder->line, fields[PAJE_SIZE], &record->size);
  const size_t tag_token = decode_count(&decoder->line, fields[PAJE_TAG], &record->tag);
  if (definition->n_user_fields > (size_t)(size_token != 0) + (tag_token != 0))
    record->attributes = decode_user_fields(decoder, definition, size_token, tag_token);
}

/* Returns the record's kind. */
static inline unsigned decode_record(PajeDecoder *decoder, PajeRecord *record) {
  const PajeLine *line = &decoder->line;
  const PajeDefinition *definition = find_definition(decoder);
  if (G_UNLIKELY(!definition))
    return PAJE_UNKNOWN_ID;
  if (G_UNLIKELY(line->n_tokens != definition->n_tokens)) {
    if (line->n_tokens < definition->n_required)
      return PAJE_TOO_FEW_FIELDS;
    record->surplus = (int8_t)LV_COMPARE(line->n_tokens, definition->n_tokens);
  }
  const PajeKind kind = definition->kind;
  const uint8_t *fields = definition->tokens;
  if (G_LIKELY(kind <= PAJE_DESTROY_CONTAINER)) {
    const LvParseResult result =
        lv_parse_fixed(line->tokens[fields[PAJE_TIME]], decoder->decimals, &record->time);
    if (G_UNLIKELY(result != LV_PARSED))
      return result == LV_TOO_LARGE ? PAJE_TIME_TOO_LARGE : PAJE_BAD_TIME;
  }
  if (G_LIKELY(kind <= PAJE_END_LINK)) {
    record->type = string_of(decoder, fields[PAJE_TYPE]);
    record->container = string_of(decoder, fields[PAJE_CONTAINER]);
  }
  if (kind == PAJE_START_LINK || kind == PAJE_END_LINK) {
    decode_link(decoder, definition, record);
    return kind;
  }
  if (kind >= PAJE_SET_VARIABLE && kind <= PAJE_SUB_VARIABLE)
    return lv_parse_double(line->tokens[fields[PAJE_VALUE]], &record->number) ? kind
                                                                              : PAJE_BAD_NUMBER;
  if (fields[PAJE_VALUE] != 0)
    record->value = string_of(decoder, fields[PAJE_VALUE]);
  if (definition->n_user_fields > 0)
    record->attributes = decode_user_fields(decoder, definition, 0, 0);
  return kind;
}

void paje_decoder_decode(PajeDecoder *decoder, const LvChunk *chunk, size_t offset, uint32_t line) {
  if (decoder->capacity < chunk->n_lines) {
    decoder->capacity = 2 * chunk->n_lines;
    g_free(decoder->records);
    decoder->records = g_new(PajeRecord, decoder->capacity);
  }
  const LvChunk text = *chunk; /* a copy, which the compiler can keep in registers */
  PajeRecord *record = decoder->records;
  bool has_header_lines = false;
  for (size_t next; offset < text.length; offset = next, line++) {
    next = paje_split_line(&text, offset, &decoder->line);
    if (G_UNLIKELY(decoder->line.n_tokens == 0))
      continue;
    const bool is_header_line = *decoder->line.tokens[0].text == '%';
    if (G_UNLIKELY(has_header_lines && !is_header_line))
      break;
    has_header_lines = is_header_line;
    record->surplus = 0;
    record->line = line;
    record->offset = (uint32_t)offset;
    record->attributes = LV_NO_ATTRIBUTES;
    record->kind = (uint8_t)(is_header_line ? PAJE_HEADER_LINE : decode_record(decoder, record));
    record++;
  }
  decoder->n_records = (size_t)(record - decoder->records);
  decoder->end = offset;
  decoder->end_line = line;
}

const PajeDefinition *paje_decoder_split_again(PajeDecoder *decoder, const LvChunk *chunk,
                                               const PajeRecord *record) {
  paje_split_any_line(chunk, record->offset, &decoder->line);
  return find_definition(decoder);
}
