#include "decoder.h"

#include "model/vectorised.h"
#include "readers/numbers.h"

#define HOT G_ALWAYS_INLINE static inline
#define SHORTEST_PAIR 3     /* ":1:", whose value is missing */
#define SHORTEST_MESSAGE 29 /* 15 fields */

struct PrvDecoder {
  const PrvHeader *header;
  PrvEventTypes *types;
  LvBuilder *builder;
  PrvRecord *records;
  size_t most_lines;
  PrvPair *pairs;
  PrvPair *notes;
  PrvMessage *messages;
  size_t most_bytes;
  LvWordCache type_cache;   /* by the field's text */
  LvWordCache thread_cache; /* by the text "application:task:thread" */
  LvWordCache note_cache;   /* by a 64-bit hash of the notes */
};

/* The fields of a line. Only inlined functions take it, so that it stays in registers. */
typedef struct {
  const char *text;
  LvBitCursor separators;
  size_t next;
  size_t end; /* the position of the newline */
  bool is_bad;
} Fields;

typedef struct {
  uint64_t bits;
  bool is_negative;
  bool is_bad;
} Number;

static Number parse_any_number(const char *text, size_t length) {
  const char *end = text + length;
  while (text < end && g_ascii_isspace(*text))
    text++;
  while (text < end && g_ascii_isspace(end[-1]))
    end--;
  const bool has_minus = text < end && *text == '-';
  text += has_minus;
  uint64_t value = 0;
  bool is_bad = text == end;
  for (; text < end && !is_bad; text++)
    is_bad = !g_ascii_isdigit(*text) || __builtin_mul_overflow(value, 10, &value) ||
             __builtin_add_overflow(value, *text - '0', &value);
  is_bad |= has_minus && value > (uint64_t)1 << 63;
  return (Number){has_minus ? -value : value, has_minus && value != 0, is_bad};
}

/* There must be one. */
HOT LvToken take_field(Fields *fields) {
  const size_t start = fields->next;
  const size_t stop = lv_bit_cursor_next(&fields->separators);
  fields->next = stop + 1;
  return (LvToken){fields->text + start, stop - start};
}

HOT bool has_field(const Fields *fields) {
  return fields->next <= fields->end;
}

/* Empty where the line has ended. */
HOT LvToken try_field(Fields *fields) {
  return G_LIKELY(has_field(fields)) ? take_field(fields) : (LvToken){fields->text, 0};
}

HOT Number parse_number(Fields *fields, LvToken field) {
  uint64_t faults = 0;
  if (field.length - 1 < 8) {
    const uint64_t value = lv_parse_digits(field.text, field.length, &faults);
    if (G_LIKELY(!faults))
      return (Number){.bits = value};
  } else if (field.length - 1 < 16) {
    const uint64_t value = lv_parse_digits(field.text, field.length - 8, &faults) * 100000000 +
                           lv_parse_digits(field.text + field.length - 8, 8, &faults);
    if (G_LIKELY(!faults))
      return (Number){.bits = value};
  }
  const Number number = parse_any_number(field.text, field.length);
  fields->is_bad |= number.is_bad;
  return number;
}

HOT Number take_number(Fields *fields) {
  return parse_number(fields, try_field(fields));
}

HOT LvTime take_time(Fields *fields) {
  const Number time = take_number(fields);
  fields->is_bad |= time.bits > LV_TIME_LIMIT;
  return (LvTime)time.bits;
}

/* Where a text of up to 8 bytes is, or may be put. Any other has no lasting place. */
HOT LvCachedWord *find_text(LvWordCache *cache, LvToken text, uint64_t *key) {
  const unsigned unused_bits = 64 - 8 * (unsigned)text.length;
  *key = G_LIKELY(text.length - 1 < 8) ? lv_load_word(text.text) << unused_bits : 0;
  return lv_word_cache_entry(cache, *key);
}

/* Passes over the CPU, which writers number in different ways. */
HOT uint32_t take_thread(PrvDecoder *decoder, Fields *fields) {
  try_field(fields);
  const LvToken application = try_field(fields);
  const LvToken task = try_field(fields);
  const LvToken thread = try_field(fields);
  if (G_UNLIKELY(!has_field(fields))) {
    fields->is_bad = true;
    return LV_NONE;
  }
  const LvToken all = {application.text, (size_t)(thread.text - application.text) + thread.length};
  uint64_t key = 0;
  LvCachedWord *cached = find_text(&decoder->thread_cache, all, &key);
  if (G_LIKELY(key != 0 && cached->key == key))
    return (uint32_t)cached->value;
  const uint32_t index =
      prv_header_find_thread(decoder->header, parse_number(fields, application).bits,
                             parse_number(fields, task).bits, parse_number(fields, thread).bits);
  if (!fields->is_bad)
    *cached = (LvCachedWord){key, index};
  return index;
}

/* NULL if it is no number. A type of more than 8 digits is cached by its value. */
static PrvEventType *look_up_type(PrvDecoder *decoder, LvToken field, uint64_t key) {
  const Number number = parse_any_number(field.text, field.length);
  if (number.is_bad)
    return NULL;
  if (key == 0 && number.bits <= UINT32_MAX)
    key = number.bits + 1;
  LvCachedWord *cached = lv_word_cache_entry(&decoder->type_cache, key);
  if (key == 0 || cached->key != key)
    *cached = (LvCachedWord){key, (uintptr_t)prv_event_types_get(decoder->types, number.bits)};
  return GSIZE_TO_POINTER(cached->value);
}

HOT PrvEventType *take_type(PrvDecoder *decoder, Fields *fields) {
  const LvToken field = take_field(fields);
  uint64_t key = 0;
  const LvCachedWord *cached = find_text(&decoder->type_cache, field, &key);
  if (G_LIKELY(key != 0 && cached->key == key))
    return GSIZE_TO_POINTER(cached->value);
  return look_up_type(decoder, field, key);
}

static LvId intern_notes(PrvDecoder *decoder, size_t n_notes) {
  uint64_t hash = n_notes;
  for (const PrvPair *note = decoder->notes; note < decoder->notes + n_notes; note++)
    hash = lv_hash_step(lv_hash_step(hash, note->type->number), note->value);
  LvCachedWord *cached = lv_word_cache_entry(&decoder->note_cache, hash);
  if (G_UNLIKELY(cached->key != hash))
    *cached = (LvCachedWord){hash, prv_intern_notes(decoder->builder, decoder->notes, n_notes)};
  return (LvId)cached->value;
}

/* Returns the end of the pairs. */
HOT PrvPair *decode_events(PrvDecoder *decoder, Fields *fields, PrvRecord *record, PrvPair *pairs) {
  PrvPair *pair = pairs;
  PrvPair *note = decoder->notes;
  fields->is_bad |= !has_field(fields);
  while (has_field(fields)) {
    PrvEventType *type = take_type(decoder, fields);
    if (G_UNLIKELY(!type || !has_field(fields))) {
      fields->is_bad = true;
      return pairs;
    }
    const Number value = parse_number(fields, take_field(fields));
    PrvPair *place = type->rule.meaning == PRV_NOTE ? note++ : pair++;
    place->type = type;
    place->value = value.bits;
    place->is_negative = value.is_negative;
  }
  record->pairs = pairs;
  record->n_pairs = (uint32_t)(pair - pairs);
  record->notes = note > decoder->notes ? intern_notes(decoder, (size_t)(note - decoder->notes))
                                        : LV_NO_ATTRIBUTES;
  return pair;
}

HOT void decode_state(Fields *fields, PrvRecord *record) {
  const Number end = take_number(fields);
  const bool is_open = end.bits == UINT64_MAX;
  record->end = is_open ? LV_STILL_OPEN : (LvTime)end.bits;
  record->state = take_number(fields).bits;
  fields->is_bad |= !is_open && end.bits > LV_TIME_LIMIT;
}

HOT PrvMessage decode_message(PrvDecoder *decoder, Fields *fields) {
  PrvMessage message;
  message.physical_send = take_time(fields);
  message.receiver = take_thread(decoder, fields);
  message.logical_receive = take_time(fields);
  message.physical_receive = take_time(fields);
  const int64_t size = (int64_t)take_number(fields).bits;
  message.size = MAX(size, LV_UNKNOWN);
  message.tag = (int64_t)take_number(fields).bits;
  return message;
}

static void reserve(PrvDecoder *decoder, const LvChunk *chunk) {
  if (chunk->n_lines > decoder->most_lines) {
    decoder->most_lines = 2 * chunk->n_lines;
    decoder->records = g_renew(PrvRecord, decoder->records, decoder->most_lines);
  }
  if (chunk->length > decoder->most_bytes) {
    decoder->most_bytes = chunk->length + chunk->length / 8;
    const size_t most_pairs = decoder->most_bytes / SHORTEST_PAIR + 1;
    decoder->pairs = g_renew(PrvPair, decoder->pairs, most_pairs);
    decoder->notes = g_renew(PrvPair, decoder->notes, most_pairs);
    decoder->messages =
        g_renew(PrvMessage, decoder->messages, decoder->most_bytes / SHORTEST_MESSAGE + 1);
  }
}

/* The fields from the CPU to the time, with their last colon. */
typedef struct {
  LvToken text; /* never shorter than a word */
  uint32_t thread;
  LvTime time;
} Head;

HOT bool repeats(const Head *head, const Fields *fields) {
  const char *text = fields->text + fields->next;
  const size_t last = head->text.length - 8;
  if (fields->next + head->text.length > fields->end ||
      lv_load_word(text + last) != lv_load_word(head->text.text + last))
    return false;
  for (size_t i = 0; i < last; i += 8)
    if (lv_load_word(text + i) != lv_load_word(head->text.text + i))
      return false;
  return true;
}

/* A state and the events that begin it follow each other, so every other head is known. */
HOT void take_head(PrvDecoder *decoder, const LvChunk *chunk, Fields *fields, Head *head) {
  const size_t first = fields->next;
  const bool is_known = head->text.text && repeats(head, fields);
  fields->next += is_known ? head->text.length : 0;
  fields->separators = lv_bit_cursor_new(chunk->separators, fields->next);
  if (is_known)
    return;
  head->thread = take_thread(decoder, fields);
  head->time = take_time(fields);
  head->text = (LvToken){fields->is_bad || !has_field(fields) ? NULL : fields->text + first,
                         fields->next - first};
}

LV_VECTORISED static void decode_lines(PrvDecoder *decoder, const LvChunk *chunk) {
  Head head = {0};
  PrvPair *pairs = decoder->pairs;
  PrvMessage *messages = decoder->messages;
  LvBitCursor newlines = lv_bit_cursor_new(chunk->newlines, 0);
  size_t start = 0;
  for (PrvRecord *record = decoder->records; start < chunk->length; record++) {
    const size_t end = lv_bit_cursor_next(&newlines);
    size_t first = start;
    start = end + 1;
    while (G_UNLIKELY(chunk->text[first] == ' ' || chunk->text[first] == '\t'))
      first++;
    const LvToken line = {chunk->text + first, end - first};
    if (G_UNLIKELY(line.text[0] < '1' || line.text[0] > '3' || line.text[1] != ':')) {
      *record = (PrvRecord){.kind = PRV_RECORD_OTHER, .text = line};
      continue;
    }
    Fields fields = {.text = chunk->text, .next = first + 2, .end = end};
    take_head(decoder, chunk, &fields, &head);
    record->kind = (PrvRecordKind)(line.text[0] - '1');
    record->thread = head.thread;
    record->time = head.time;
    bool is_declared = record->thread != LV_NONE;
    if (record->kind == PRV_RECORD_EVENTS) {
      pairs = decode_events(decoder, &fields, record, pairs);
    } else if (record->kind == PRV_RECORD_STATE) {
      decode_state(&fields, record);
    } else {
      *messages = decode_message(decoder, &fields);
      is_declared &= messages->receiver != LV_NONE;
      record->message = messages;
      messages += !fields.is_bad;
    }
    if (G_UNLIKELY(fields.is_bad || has_field(&fields)))
      *record = (PrvRecord){.kind = PRV_RECORD_MALFORMED, .text = line};
    else if (G_UNLIKELY(!is_declared))
      *record = (PrvRecord){.kind = PRV_RECORD_UNDECLARED, .text = line};
  }
}

const PrvRecord *prv_decode(PrvDecoder *decoder, const LvChunk *chunk) {
  reserve(decoder, chunk);
  decode_lines(decoder, chunk);
  return decoder->records;
}

PrvDecoder *prv_decoder_new(const PrvHeader *header, PrvEventTypes *types, LvBuilder *builder) {
  PrvDecoder *decoder = g_new0(PrvDecoder, 1);
  decoder->header = header;
  decoder->types = types;
  decoder->builder = builder;
  return decoder;
}

void prv_decoder_free(PrvDecoder *decoder) {
  g_free(decoder->records);
  g_free(decoder->pairs);
  g_free(decoder->notes);
  g_free(decoder->messages);
  g_free(decoder);
}
