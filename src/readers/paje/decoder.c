#include "decoder.h"

#include "model/vectorised.h"

#define N_CHAINS 64

PajeDecoder *paje_decoder_new(LvBuilder *builder, int decimals) {
  PajeDecoder *decoder = g_new0(PajeDecoder, 1);
  decoder->batch.builder = builder;
  decoder->batch.times.decimals = decimals;
  decoder->definitions = g_ptr_array_new();
  return decoder;
}

void paje_decoder_free(PajeDecoder *decoder) {
  g_ptr_array_unref(decoder->definitions);
  g_free(decoder->records);
  g_free(decoder->places);
  g_free(decoder->batch.links);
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

static void reserve(PajeDecoder *decoder, size_t n_lines) {
  if (n_lines <= decoder->capacity)
    return;
  decoder->capacity = n_lines + n_lines / 4;
  g_free(decoder->records);
  g_free(decoder->places);
  g_free(decoder->batch.links);
  decoder->records = g_new(PajeRecord, decoder->capacity);
  decoder->places = g_new(PajeLinePlace, decoder->capacity);
  decoder->batch.links = g_new(PajeLinkFields, decoder->capacity);
}

/* Of a line that does not begin with a digit or letter. */
static unsigned kind_of_odd_line(const char *text) {
  while (*text != '\n' && (uint8_t)*text <= ' ')
    text++;
  if (*text == '\n' || *text == '#')
    return PAJE_BLANK_LINE;
  return *text == '%' ? PAJE_HEADER_LINE : PAJE_UNKNOWN_ID;
}

/* Gives each line a record, and chains those that begin alike. A chain ends with LV_NONE. */
LV_VECTORISED static void find_lines(PajeDecoder *decoder, const LvChunk *chunk, size_t offset,
                                     uint32_t *first_alike) {
  PajeRecord *records = decoder->records;
  PajeLinePlace *places = decoder->places;
  const uint8_t *text = (const uint8_t *)chunk->text;
  const size_t length = chunk->length;
  for (size_t chain = 0; chain < N_CHAINS; chain++)
    first_alike[chain] = LV_NONE;
  LvBitCursor line_ends = lv_bit_cursor_new(chunk->newlines, offset);
  uint32_t count = 0;
  bool has_header_lines = false;
  for (; offset < length; offset = lv_bit_cursor_next(&line_ends) + 1, count++) {
    places[count].offset = (uint32_t)offset;
    records[count].surplus = 0;
    if (G_UNLIKELY(text[offset] <= '%' || has_header_lines)) {
      records[count].kind = (uint8_t)kind_of_odd_line(chunk->text + offset);
      has_header_lines |= records[count].kind == PAJE_HEADER_LINE;
      if (records[count].kind != PAJE_UNKNOWN_ID)
        continue;
      if (has_header_lines)
        break;
    }
    const size_t chain = (10U * text[offset] + text[offset + 1]) % N_CHAINS;
    places[count].next_alike = first_alike[chain];
    first_alike[chain] = count;
  }
  decoder->n_records = count;
  decoder->end = offset;
}

const PajeDefinition *paje_decoder_split(PajeDecoder *decoder, const LvChunk *chunk,
                                         const PajeRecord *record) {
  paje_split_line(chunk, paje_decoder_offset(decoder, record), &decoder->line);
  if (decoder->line.n_tokens == 0)
    return NULL;
  const LvId id =
      lv_token_string(decoder->line.tokens[0], &decoder->batch.strings, decoder->batch.builder);
  return id < decoder->definitions->len ? decoder->definitions->pdata[id] : NULL;
}

/* Adds a line of any form to the batch, or marks it as damaged and returns false. */
static bool add_any_line(PajeDecoder *decoder, const LvChunk *chunk, PajeRecord *record) {
  PajeBatch *batch = &decoder->batch;
  const PajeLine *line = &decoder->line;
  const PajeDefinition *definition = paje_decoder_split(decoder, chunk, record);
  if (!definition || line->n_tokens < definition->n_required) {
    record->kind = definition ? PAJE_TOO_FEW_FIELDS : PAJE_UNKNOWN_ID;
    return false;
  }
  if (definition != batch->definition || batch->n_lines == PAJE_BATCH_LINES)
    paje_batch_decode(batch);
  batch->definition = definition;
  record->surplus = (int8_t)LV_COMPARE(line->n_tokens, definition->n_tokens);
  for (size_t token = 1; token < definition->n_tokens; token++)
    batch->columns[token][batch->n_lines] =
        token < line->n_tokens ? line->tokens[token] : (LvToken){0};
  batch->records[batch->n_lines++] = record;
  return true;
}

/* Splits a line from one word of the bitmaps, into a place of the batch's columns. False unless it
 * is short, has no quote or comment, and has `n_tokens`. */
static inline bool split_plain_line(const LvChunk *chunk, size_t offset, LvToken *token,
                                    size_t n_tokens) {
  const uint64_t newlines = lv_bits_at(chunk->newlines, offset);
  const uint64_t in_tokens = ~lv_bits_at(chunk->separators, offset) & (newlines ^ (newlines - 1));
  uint64_t starts = in_tokens & ~(in_tokens << 1);
  uint64_t ends = ~in_tokens & in_tokens << 1;
  const char *text = chunk->text + offset;
  const LvToken *last = token + (n_tokens - 1) * PAJE_BATCH_LINES;
  if (G_UNLIKELY(newlines == 0))
    return false;
  while ((starts &= starts - 1) != 0) {
    ends &= ends - 1;
    const size_t start = (unsigned)__builtin_ctzll(starts);
    /* Both quotes and '#' lie below any digit or letter. */
    if (G_UNLIKELY((uint8_t)text[start] <= '\''))
      return false;
    token += PAJE_BATCH_LINES;
    *token = (LvToken){text + start, (unsigned)__builtin_ctzll(ends) - start};
  }
  return token == last;
}

/* Adds the plain lines of a chain that begin as the one split last does. Returns the rest. */
LV_VECTORISED static uint32_t add_plain_lines(PajeDecoder *decoder, const LvChunk *shared_chunk,
                                              uint32_t index) {
  const LvChunk chunk = *shared_chunk; /* a copy, which can stay in registers */
  PajeBatch *batch = &decoder->batch;
  const LvToken id = decoder->line.tokens[0];
  if (id.length >= 8 || (uint8_t)id.text[id.length] > ' ')
    return index;
  const uint64_t id_mask = lv_word_mask(id.length + 1);
  const uint64_t id_and_blank = lv_load_word(id.text) & id_mask;
  const size_t n_tokens = batch->definition->n_tokens;
  size_t n_lines = batch->n_lines;
  for (; index != LV_NONE && n_lines < PAJE_BATCH_LINES;
       index = decoder->places[index].next_alike) {
    const size_t offset = decoder->places[index].offset;
    if ((lv_load_word(chunk.text + offset) & id_mask) != id_and_blank ||
        !split_plain_line(&chunk, offset, &batch->columns[0][n_lines], n_tokens))
      break;
    batch->records[n_lines++] = &decoder->records[index];
  }
  batch->n_lines = n_lines;
  return index;
}

void paje_decoder_decode(PajeDecoder *decoder, const LvChunk *chunk, size_t offset,
                         uint32_t first_line) {
  reserve(decoder, chunk->n_lines);
  /* Only for speed: another core has read the records last, and clearing all at once takes their
   * cache lines back sooner than filling them one by one. */
  if (offset == 0 && chunk->n_lines > 0)
    memset(decoder->records, 0, chunk->n_lines * sizeof *decoder->records);
  uint32_t first_alike[N_CHAINS];
  find_lines(decoder, chunk, offset, first_alike);
  decoder->first_line = first_line;
  decoder->batch.n_links = 0;
  for (size_t chain = 0; chain < N_CHAINS; chain++) {
    for (uint32_t index = first_alike[chain]; index != LV_NONE;) {
      const bool is_added = add_any_line(decoder, chunk, &decoder->records[index]);
      index = decoder->places[index].next_alike;
      if (is_added)
        index = add_plain_lines(decoder, chunk, index);
    }
  }
  paje_batch_decode(&decoder->batch);
}
