#include "last-line.h"

#include <glib/gi18n-lib.h>

#include "readers/cut-line.h"

#define USUAL_DECIMALS 6

typedef enum {
  AS_TYPE,
  AS_CONTAINER,
  AS_VALUE,
} Use;

/* In the order in which a writer prefers them. */
typedef enum {
  UNKNOWN,
  BY_NAME,
  BY_ALIAS,
} Standing;

static Standing standing_of(PajeNames *names, LvId string, Use use) {
  const PajeMeaning *meaning = paje_names_meaning(names, string);
  if (use == AS_TYPE)
    return meaning->type == 0 ? UNKNOWN : BY_NAME + meaning->is_type_alias;
  if (use == AS_CONTAINER)
    return meaning->container == 0 ? UNKNOWN : BY_NAME + meaning->is_container_alias;
  if (meaning->has_other_values)
    return BY_ALIAS;
  return meaning->value_type == 0 ? UNKNOWN : BY_NAME + meaning->is_value_alias;
}

static bool is_destroyed(PajeNames *names, LvId string) {
  return paje_names_container_at(names, paje_names_container(names, string, LV_NONE))->is_destroyed;
}

static bool begins_another(PajeNames *names, LvToken token, Use use, Standing least) {
  for (LvId string = 0; string < names->meanings->len; string++) {
    if (standing_of(names, string, use) < least ||
        (use == AS_CONTAINER && is_destroyed(names, string)))
      continue;
    const char *text = lv_builder_text(names->builder, string);
    if (strlen(text) > token.length && memcmp(text, token.text, token.length) == 0)
      return true;
  }
  return false;
}

static PajeEnding whole_if(bool is_certain) {
  return is_certain ? PAJE_ENDS_WHOLE : PAJE_ENDS_IN_DOUBT;
}

static PajeEnding judge_free_text(LvToken token) {
  const bool may_be_number = g_ascii_isdigit(*token.text) || strchr("+-.", *token.text);
  return may_be_number ? PAJE_ENDS_IN_DOUBT : PAJE_ENDS_IN_NEW_NAME;
}

/* Only a value may be used without a definition. */
static PajeEnding judge_name(PajeNames *names, LvToken token, Use use) {
  const LvId string = lv_builder_string(names->builder, token.text, (gssize)token.length);
  const Standing standing = standing_of(names, string, use);
  if (begins_another(names, token, use, MAX(standing, BY_NAME)))
    return PAJE_ENDS_IN_DOUBT;
  if (use == AS_VALUE && standing == UNKNOWN)
    return judge_free_text(token);
  return whole_if(standing != UNKNOWN);
}

/* PAJE_N_FIELDS for a user field. */
static PajeField field_at(const PajeDefinition *definition, size_t token) {
  PajeField field = 0;
  while (field < PAJE_N_FIELDS && definition->tokens[field] != token)
    field++;
  return field;
}

static PajeEnding judge_field(PajeNames *names, PajeKind kind, PajeField field, LvToken token) {
  const bool is_variable = kind >= PAJE_SET_VARIABLE && kind <= PAJE_SUB_VARIABLE;
  switch (field) {
  case PAJE_TYPE:
  case PAJE_START_TYPE:
  case PAJE_END_TYPE:
    return judge_name(names, token, AS_TYPE);
  case PAJE_CONTAINER:
  case PAJE_ENDPOINT:
    return judge_name(names, token, AS_CONTAINER);
  case PAJE_NAME:
    return kind == PAJE_DESTROY_CONTAINER ? judge_name(names, token, AS_CONTAINER)
                                          : judge_free_text(token);
  case PAJE_VALUE:
    return is_variable ? PAJE_ENDS_IN_DOUBT : judge_name(names, token, AS_VALUE);
  case PAJE_KEY: /* with one half waiting, a cut key can pair with no other */
    return whole_if(names->n_open_links == (kind == PAJE_END_LINK ? 1 : -1));
  case PAJE_FILENAME: /* a cut one is reported as missing */
    return PAJE_ENDS_WHOLE;
  case PAJE_N_FIELDS:
    return judge_free_text(token);
  default:
    return PAJE_ENDS_IN_DOUBT;
  }
}

PajeEnding paje_judge_last_record(PajeNames *names, PajeDecoder *decoder, const LvChunk *chunk,
                                  const PajeRecord *record) {
  if (record->kind == PAJE_BLANK_LINE)
    return PAJE_ENDS_WHOLE;
  if (record->kind >= PAJE_UNKNOWN_ID || record->surplus < 0)
    return PAJE_ENDS_IN_DOUBT;
  const PajeDefinition *definition = paje_decoder_split(decoder, chunk, record);
  const size_t place = MIN(decoder->line.n_tokens - 1, PAJE_MOST_FIELDS);
  const LvToken last = decoder->line.tokens[place];
  if (record->kind == PAJE_HEADER_LINE)
    return whole_if(lv_token_is(last, "%EndEventDef") || lv_token_is(last, "EndEventDef"));
  if (last.text[last.length] != '\n') /* a blank or a quote mark closes it */
    return PAJE_ENDS_WHOLE;
  return judge_field(names, definition->kind, field_at(definition, place), last);
}

/* 0 without a point. */
static size_t count_decimals(LvToken number) {
  const char *point = memchr(number.text, '.', number.length);
  return point ? (size_t)(number.text + number.length - point - 1) : 0;
}

/* Most dumps give all numbers the same decimals. Old ones give six significant digits. */
static bool has_fixed_decimals(const LvToken *numbers, size_t n_numbers) {
  const size_t n_decimals = count_decimals(numbers[0]);
  for (size_t i = 1; i < n_numbers; i++)
    if (count_decimals(numbers[i]) != n_decimals)
      return false;
  return n_decimals >= USUAL_DECIMALS;
}

PajeEnding paje_judge_last_row(PajeNames *names, PajeRowDecoder *decoder, const PajeRow *row) {
  if (row->kind >= PAJE_ROW_DAMAGED)
    return whole_if(row->kind == PAJE_ROW_BLANK);
  paje_row_split(decoder, row->text);
  const size_t place = decoder->n_columns - 1;
  const LvToken last = decoder->columns[place];
  const char next = last.text[last.length];
  if (last.length == 0)
    return PAJE_ENDS_IN_DOUBT;
  if (next == '"' || next == '\r') /* a blank closes nothing, since names hold them */
    return PAJE_ENDS_WHOLE;
  if (row->kind == PAJE_ROW_VARIABLE)
    return whole_if(has_fixed_decimals(&decoder->columns[place - 3], 4)); /* start to value */
  if (row->kind == PAJE_ROW_LINK) /* the key, which follows the ends, is not used */
    return place == PAJE_LINK_TO + 1 ? PAJE_ENDS_WHOLE : judge_name(names, last, AS_CONTAINER);
  if (row->kind == PAJE_ROW_CONTAINER || row->attributes != LV_NO_ATTRIBUTES)
    return judge_free_text(last);
  return judge_name(names, last, AS_VALUE);
}

void paje_report_ending(LvWriter *writer, PajeEnding ending, LvToken line) {
  g_autofree char *excerpt = lv_token_dup_excerpt(line);
  if (ending == PAJE_ENDS_IN_DOUBT)
    lv_report_cut_line(writer, "incomplete_last_line", line);
  else if (ending == PAJE_ENDS_IN_NEW_NAME)
    lv_writer_problem(writer, "unended_last_line",
                      _("The last line, “%s”, has no line end and may be cut; it is kept."),
                      excerpt);
}
