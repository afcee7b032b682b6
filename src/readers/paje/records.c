/* Hands decoded records to the builder, in file order, and reports the damaged ones. */
#include "session.h"

#include <glib/gi18n-lib.h>

/* With more containers than this, their tracks do not stay in the cache. */
#define FEW_CONTAINERS 256
#define PREFETCH_DISTANCE 8

typedef struct {
  LvId type;
  LvId container;
} Target;

static inline bool find_target(PajeNames *names, const PajeRecord *record, LvKind kind,
                               Target *target) {
  target->type = paje_names_type(names, record->type);
  if (G_UNLIKELY(target->type == LV_NONE ||
                 paje_names_type_at(names, target->type)->kind != kind)) {
    paje_need_type(names, record->type, kind);
    return false;
  }
  const LvId wanted_type = paje_names_type_at(names, target->type)->parent;
  target->container = paje_names_container(names, record->container, wanted_type);
  if (G_UNLIKELY(target->container == LV_NONE)) {
    paje_need_container(names, record->container, wanted_type);
    return false;
  }
  return true;
}

static inline void apply_state(PajeNames *names, const PajeRecord *record) {
  Target target;
  if (!find_target(names, record, LV_KIND_STATE, &target))
    return;
  LvTrackWriter *track = paje_names_track(names, target.container, target.type);
  if (record->kind == PAJE_POP_STATE)
    lv_writer_pop(names->writer, track, record->time, record->attributes);
  else if (record->kind == PAJE_PUSH_STATE)
    lv_writer_push(names->writer, track, record->time,
                   paje_names_value(names, target.type, record->value), record->attributes);
  else if (record->kind == PAJE_SET_STATE)
    lv_writer_set(names->writer, track, record->time,
                  paje_names_value(names, target.type, record->value), record->attributes);
  else
    lv_writer_reset(names->writer, track, record->time);
}

static void apply_event(PajeNames *names, const PajeRecord *record) {
  Target target;
  if (find_target(names, record, LV_KIND_EVENT, &target))
    lv_writer_event(names->writer, paje_names_track(names, target.container, target.type),
                    record->time, paje_names_value(names, target.type, record->value),
                    record->attributes);
}

static void apply_variable(PajeNames *names, const PajeRecord *record) {
  Target target;
  if (!find_target(names, record, LV_KIND_COUNTER, &target))
    return;
  LvTrackWriter *track = paje_names_track(names, target.container, target.type);
  if (record->kind == PAJE_SET_VARIABLE)
    lv_writer_set_level(names->writer, track, record->time, record->number);
  else
    lv_writer_add_level(names->writer, track, record->time,
                        record->kind == PAJE_ADD_VARIABLE ? record->number : -record->number);
}

static inline void check_type(PajeNames *names, LvId container, LvId wanted_type) {
  if (paje_names_container_at(names, container)->type != wanted_type)
    paje_names_check_container(names, container, wanted_type);
}

static void apply_link(PajeNames *names, const PajeRecord *record) {
  Target target;
  if (!find_target(names, record, LV_KIND_LINK, &target))
    return;
  const bool is_send = record->kind == PAJE_START_LINK;
  const PajeType *type = paje_names_type_at(names, target.type);
  const LvId endpoint = paje_need_container(names, record->endpoint, type->ends[!is_send]);
  if (endpoint == LV_NONE)
    return;
  check_type(names, target.container, type->parent);
  check_type(names, endpoint, type->ends[!is_send]);

  const LvId value = paje_names_value(names, target.type, record->value);
  const PajeLabel *label = &g_array_index(names->labels, PajeLabel, value);
  const LvMoment moment =
      lv_track_writer_moment(paje_names_container_at(names, endpoint)->call_track, record->time);
  const LvLinkHalf half = {
      .key = {{record->key[0], record->key[1], (uint64_t)target.container << 32 | target.type}},
      .end = {endpoint, moment, moment, record->attributes},
      .is_send = is_send,
      .link_class = label->link_class,
      .value = value,
      .owner = target.container,
      .group = LV_NONE,
      .size = record->size != LV_UNKNOWN ? record->size : label->size,
      .tag = record->tag != LV_UNKNOWN ? record->tag : label->tag,
  };
  lv_writer_link_half(names->writer, &half);
}

static void report_damage(LvWriter *writer, const LvChunk *chunk, const PajeRecord *record) {
  const size_t end = lv_next_bit(chunk->newlines, record->offset);
  g_autofree char *line =
      lv_token_dup_excerpt((LvToken){chunk->text + record->offset, end - record->offset});
  if (record->kind >= PAJE_UNKNOWN_ID && chunk->lacks_last_newline && end + 1 == chunk->length)
    lv_writer_problem(writer, "incomplete_last_line",
                      _("The last line, “%s”, is incomplete; it is left out."), line);
  else if (record->kind == PAJE_UNKNOWN_ID)
    lv_writer_problem(writer, "unknown_record",
                      _("The header defines no record like “%s”; it is left out."), line);
  else if (record->kind == PAJE_TOO_FEW_FIELDS)
    lv_writer_problem(writer, "too_few_fields", _("“%s” has too few fields; it is left out."),
                      line);
  else if (record->kind == PAJE_BAD_NUMBER)
    lv_writer_problem(writer, "bad_number", _("The value in “%s” is no number; it is left out."),
                      line);
  else if (record->kind >= PAJE_UNKNOWN_ID)
    lv_writer_problem(writer, "bad_time", _("The time in “%s” cannot be read; it is left out."),
                      line);
  else if (record->surplus < 0)
    lv_writer_problem(writer, "missing_field",
                      _("“%s” lacks a field that its definition has; the rest is kept."), line);
  else
    lv_writer_problem(writer, "extra_field",
                      _("“%s” has more fields than its definition; those are ignored."), line);
}

static void note_time(PajeSession *session, const PajeRecord *record) {
  if (record->kind <= PAJE_DESTROY_CONTAINER)
    paje_note_time(session, record->time);
}

static bool apply_rare(PajeSession *session, PajeDecoder *decoder, const LvChunk *chunk,
                       const PajeRecord *record) {
  PajeNames *names = session->names;
  if (record->kind == PAJE_TIME_TOO_LARGE && !session->needs_all_decimals) {
    for (const PajeRecord *other = decoder->records; other < decoder->records + decoder->n_records;
         other++)
      note_time(session, other);
    if (paje_give_up_decimals(session))
      return false;
  }
  if (record->kind >= PAJE_UNKNOWN_ID) {
    report_damage(names->writer, chunk, record);
    return true;
  }
  const PajeDefinition *definition = paje_decoder_split(decoder, chunk, record);
  if (record->kind == PAJE_HEADER_LINE)
    paje_header_read_line(session->header, &decoder->line, names->builder, names->writer);
  else
    paje_apply_definition(session, decoder, definition, record);
  return true;
}

static inline const LvTrackWriter *likely_track(PajeNames *names, const PajeRecord *record) {
  if (record->kind > PAJE_END_LINK)
    return NULL;
  const LvId name = record->kind >= PAJE_START_LINK ? record->endpoint : record->container;
  const LvId container = paje_names_container(names, name, LV_NONE);
  return container == LV_NONE ? NULL : paje_names_container_at(names, container)->latest_track;
}

static inline void prefetch_tracks(PajeNames *names, const PajeRecord *record) {
  const LvTrackWriter *far = likely_track(names, record + 2 * PREFETCH_DISTANCE);
  const LvTrackWriter *near = likely_track(names, record + PREFETCH_DISTANCE);
  __builtin_prefetch(far);
  if (near)
    lv_track_writer_prefetch(near);
}

bool paje_apply_records(PajeSession *session, PajeDecoder *decoder, const LvChunk *chunk) {
  PajeNames *names = session->names;
  LvPlace *place = lv_writer_place(names->writer);
  place->line = chunk->first_line + decoder->first_line - 1;
  /* One time of each chunk is sample enough. */
  if (decoder->n_records > 0)
    note_time(session, &decoder->records[decoder->n_records / 2]);
  const PajeRecord *end = decoder->records + decoder->n_records;
  for (const PajeRecord *record = decoder->records; record < end; record++) {
    place->line++;
    if (names->containers->len > FEW_CONTAINERS && end - record > 2 * PREFETCH_DISTANCE)
      prefetch_tracks(names, record);
    if (G_UNLIKELY(record->surplus != 0) && record->kind < PAJE_N_KINDS)
      report_damage(names->writer, chunk, record);
    if (G_LIKELY(record->kind <= PAJE_RESET_STATE))
      apply_state(names, record);
    else if (record->kind == PAJE_START_LINK || record->kind == PAJE_END_LINK)
      apply_link(names, record);
    else if (record->kind == PAJE_NEW_EVENT)
      apply_event(names, record);
    else if (record->kind <= PAJE_SUB_VARIABLE)
      apply_variable(names, record);
    else if (record->kind != PAJE_BLANK_LINE && !apply_rare(session, decoder, chunk, record))
      return false;
  }
  return true;
}
