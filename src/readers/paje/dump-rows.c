#include "dump-rows.h"

#include "readers/numbers.h"

enum {
  KIND,
  CONTAINER,
  TYPE,
  START,
  END,
  DURATION,
  DEPTH,
};

static const struct {
  const char *name;
  size_t value_column;
  size_t n_columns;
} KINDS[] = {
    [PAJE_ROW_CONTAINER] = {"Container", 6, 7}, [PAJE_ROW_STATE] = {"State", 7, 8},
    [PAJE_ROW_EVENT] = {"Event", 4, 5},         [PAJE_ROW_VARIABLE] = {"Variable", 6, 7},
    [PAJE_ROW_LINK] = {"Link", 6, 9},
};

static LvToken without_blanks(const char *first, const char *end) {
  while (first < end && (uint8_t)*first <= ' ')
    first++;
  while (first < end && (uint8_t)end[-1] <= ' ')
    end--;
  return (LvToken){first, (size_t)(end - first)};
}

/* A spreadsheet, or R, saves the blank after pj_dump's comma within its quotes. */
static LvToken trim(const char *first, const char *end) {
  const LvToken all = without_blanks(first, end);
  const bool is_quoted = all.length >= 2 && *all.text == '"' && all.text[all.length - 1] == '"';
  return is_quoted ? without_blanks(all.text + 1, all.text + all.length - 1) : all;
}

/* A bracket or quote that never closes is only a character. */
static const char *find_column_end(const char *next, const char *end) {
  const char *first_comma = NULL;
  int n_open = 0;
  bool is_quoted = false;
  for (; next < end; next++) {
    if (*next == ',' && n_open == 0 && !is_quoted)
      return next;
    if (*next == ',' && !first_comma)
      first_comma = next;
    is_quoted ^= *next == '"';
    n_open += *next == '(' || *next == '<' || *next == '[';
    n_open -= n_open > 0 && (*next == ')' || *next == '>' || *next == ']');
  }
  return first_comma && (n_open > 0 || is_quoted) ? first_comma : end;
}

void paje_row_split(PajeRowDecoder *decoder, LvToken line) {
  const char *end = line.text + line.length;
  decoder->n_columns = 0;
  for (const char *next = line.text; next <= end && decoder->n_columns < PAJE_MOST_COLUMNS;) {
    const char *column_end = find_column_end(next, end);
    decoder->columns[decoder->n_columns++] = trim(next, column_end);
    next = column_end + 1;
  }
}

PajeRowKind paje_row_kind(LvToken line) {
  const char *comma = memchr(line.text, ',', line.length);
  const LvToken first = trim(line.text, comma ?: line.text + line.length);
  if (first.length == 0 || first.text[0] == '#')
    return PAJE_ROW_BLANK;
  PajeRowKind kind = 0;
  while (kind < PAJE_ROW_DAMAGED && !lv_token_is(first, KINDS[kind].name))
    kind++;
  return comma ? kind : PAJE_ROW_DAMAGED;
}

static LvId string_of(PajeRowDecoder *decoder, size_t column) {
  return lv_token_string(decoder->columns[column], &decoder->strings, decoder->builder);
}

LvId paje_row_attributes(PajeRowDecoder *decoder, size_t first) {
  LvAttribute attributes[PAJE_MOST_COLUMNS];
  size_t count = 0;
  for (size_t column = first; column < decoder->n_columns; column++) {
    if (decoder->columns[column].length == 0)
      continue;
    char name[sizeof "Field 99"];
    g_snprintf(name, sizeof name, "Field %d", (int)(column - first + 1));
    attributes[count++] = (LvAttribute){lv_builder_string(decoder->builder, name, -1),
                                        LV_ATTRIBUTE_TEXT,
                                        {.natural = string_of(decoder, column)}};
  }
  return lv_builder_attributes(decoder->builder, attributes, count);
}

static PajeRowKind judge_titles(const PajeRowDecoder *decoder, PajeRowKind kind) {
  const size_t usual = KINDS[kind].value_column;
  const char *title = kind == PAJE_ROW_CONTAINER ? "Name" : "Value";
  for (size_t i = 0; i < decoder->n_columns && !lv_token_is(decoder->columns[usual], title); i++)
    if (lv_token_is(decoder->columns[i], title))
      return PAJE_ROW_MOVED_TITLES;
  return PAJE_ROW_BLANK;
}

/* Returns the row's kind. */
static PajeRowKind decode_numbers(const PajeRowDecoder *decoder, PajeRow *row) {
  const LvToken *columns = decoder->columns;
  if (lv_token_is(columns[START], "Start") || lv_token_is(columns[START], "Time"))
    return judge_titles(decoder, row->kind);
  if (row->kind == PAJE_ROW_CONTAINER)
    return row->kind;
  const LvParseResult start = lv_parse_fixed(columns[START], decoder->decimals, &row->start);
  const LvParseResult end = lv_parse_fixed(columns[row->kind == PAJE_ROW_EVENT ? START : END],
                                           decoder->decimals, &row->end);
  if (start == LV_NOT_A_NUMBER || end == LV_NOT_A_NUMBER)
    return PAJE_ROW_DAMAGED;
  if (start == LV_TOO_LARGE || end == LV_TOO_LARGE)
    return PAJE_ROW_TIME_TOO_LARGE;
  if (row->end < row->start && row->kind != PAJE_ROW_LINK)
    return PAJE_ROW_DAMAGED;
  /* The duration is not used, but if it is no number, the columns after it are not what they seem.
   */
  int64_t duration = 0;
  if (row->kind != PAJE_ROW_EVENT &&
      lv_parse_fixed(columns[DURATION], 0, &duration) == LV_NOT_A_NUMBER)
    return PAJE_ROW_DAMAGED;
  if (row->kind == PAJE_ROW_VARIABLE &&
      !lv_parse_double(columns[KINDS[row->kind].value_column], &row->number))
    return PAJE_ROW_DAMAGED;
  int64_t depth = 0;
  if (row->kind == PAJE_ROW_STATE &&
      (lv_parse_fixed(columns[DEPTH], 0, &depth) != LV_PARSED || depth < 0 || depth > INT32_MAX))
    return PAJE_ROW_DAMAGED;
  row->depth = (int)depth;
  return row->kind;
}

PajeRow paje_row_decode(PajeRowDecoder *decoder, LvToken line) {
  PajeRow row = {.kind = paje_row_kind(line), .text = line};
  if (row.kind >= PAJE_ROW_DAMAGED)
    return row;
  paje_row_split(decoder, line);
  row.kind = decoder->n_columns < KINDS[row.kind].n_columns ? PAJE_ROW_DAMAGED
                                                            : decode_numbers(decoder, &row);
  if (row.kind >= PAJE_ROW_DAMAGED)
    return row;
  row.container = string_of(decoder, CONTAINER);
  row.type = string_of(decoder, TYPE);
  if (row.kind != PAJE_ROW_VARIABLE && row.kind != PAJE_ROW_LINK) {
    row.value = string_of(decoder, KINDS[row.kind].value_column);
    row.attributes = paje_row_attributes(decoder, KINDS[row.kind].n_columns);
  }
  return row;
}
