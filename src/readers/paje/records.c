/* Hands decoded records to the builder, in file order, and reports the damaged ones. */
#include "session.h"

#include <glib/gi18n-lib.h>

#include "last-line.h"

/* With more than these, their tracks or meanings do not stay in the cache. */
#define FEW_CONTAINERS 256
#define FEW_STRINGS 8192
#define PREFETCHED_RECORDS 64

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

static inline LvLinkKey link_key(const PajeLinkFields *link, Target target) {
  return (LvLinkKey){{link->key[0], link->key[1], (uint64_t)target.container << 32 | target.type}};
}

static void apply_link(PajeNames *names, const PajeRecord *record, const PajeLinkFields *link) {
  Target target;
  if (!find_target(names, record, LV_KIND_LINK, &target))
    return;
  const bool is_send = record->kind == PAJE_START_LINK;
  const PajeType *type = paje_names_type_at(names, target.type);
  const LvId endpoint = paje_need_container(names, link->endpoint, type->ends[!is_send]);
  if (endpoint == LV_NONE)
    return;
  check_type(names, target.container, type->parent);
  check_type(names, endpoint, type->ends[!is_send]);

  const LvId value = paje_names_value(names, target.type, record->value);
  const PajeLabel *label = &g_array_index(names->labels, PajeLabel, value);
  const LvMoment moment =
      lv_track_writer_moment(paje_names_container_at(names, endpoint)->call_track, record->time);
  const LvLinkHalf half = {
      .key = link_key(link, target),
      .end = {endpoint, moment, moment, record->attributes},
      .is_send = is_send,
      .link_class = label->link_class,
      .value = value,
      .owner = target.container,
      .group = LV_NONE,
      .size = link->size != LV_UNKNOWN ? link->size : label->size,
      .tag = link->tag != LV_UNKNOWN ? link->tag : label->tag,
  };
  names->n_open_links += is_send ? 1 : -1;
  lv_writer_link_half(names->writer, &half);
}

static LvToken line_of(const PajeDecoder *decoder, const LvChunk *chunk, const PajeRecord *record) {
  const size_t offset = paje_decoder_offset(decoder, record);
  return (LvToken){chunk->text + offset, lv_next_bit(chunk->newlines, offset) - offset};
}

static void report_damage(LvWriter *writer, const PajeDecoder *decoder, const LvChunk *chunk,
                          const PajeRecord *record) {
  g_autofree char *line = lv_token_dup_excerpt(line_of(decoder, chunk, record));
  if (record->kind == PAJE_UNKNOWN_ID)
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
    report_damage(names->writer, decoder, chunk, record);
    return true;
  }
  const PajeDefinition *definition = paje_decoder_split(decoder, chunk, record);
  if (record->kind == PAJE_HEADER_LINE)
    paje_header_read_line(session->header, &decoder->line, names->builder, names->writer);
  else
    paje_apply_definition(session, decoder, definition, record);
  return true;
}

static void prefetch_values(PajeNames *names, const PajeRecord *first, const PajeRecord *end) {
  const PajeRecord *entries[PREFETCHED_RECORDS];
  size_t count = 0;
  for (const PajeRecord *record = first; record < end; record++) {
    entries[count] = record;
    count += (record->kind == PAJE_PUSH_STATE) | (record->kind == PAJE_SET_STATE);
  }
  for (size_t i = 0; i < count; i++)
    __builtin_prefetch(paje_names_meaning(names, entries[i]->value));
  for (size_t i = 0; i < count; i++)
    lv_writer_prefetch_value(names->writer,
                             paje_names_meaning(names, entries[i]->value)->value - 1);
}

static void prefetch_links(PajeNames *names, const PajeLinkFields *fields, const PajeRecord *first,
                           const PajeRecord *end) {
  const PajeRecord *links[PREFETCHED_RECORDS];
  size_t count = 0;
  for (const PajeRecord *record = first; record < end; record++) {
    links[count] = record;
    count += (record->kind == PAJE_START_LINK) | (record->kind == PAJE_END_LINK);
  }
  LvLinkKey keys[PREFETCHED_RECORDS];
  for (size_t i = 0; i < count; i++)
    keys[i] = link_key(&fields[links[i]->link],
                       (Target){paje_names_type(names, links[i]->type),
                                paje_names_container(names, links[i]->container, LV_NONE)});
  if (count > 0)
    lv_writer_prefetch_links(names->writer, keys, count);
}

/* A name leads to a container, that to a track, and that to its rows. Each step is taken for all
 * records before the next, so that their waits for memory overlap. */
static void prefetch_tracks(PajeNames *names, const PajeLinkFields *fields, const PajeRecord *first,
                            const PajeRecord *end) {
  LvId ids[PREFETCHED_RECORDS];
  size_t count = 0;
  for (const PajeRecord *record = first; record < end; record++) {
    if (record->kind > PAJE_END_LINK)
      continue;
    ids[count] = record->kind < PAJE_START_LINK ? record->container : fields[record->link].endpoint;
    __builtin_prefetch(paje_names_meaning(names, ids[count++]));
  }
  for (size_t i = 0; i < count; i++) {
    const LvId container = paje_names_container(names, ids[i], LV_NONE);
    ids[i] = container == LV_NONE ? LV_ROOT : container;
    __builtin_prefetch(paje_names_container_at(names, ids[i]));
  }
  const LvTrackWriter *tracks[PREFETCHED_RECORDS];
  for (size_t i = 0; i < count; i++) {
    tracks[i] = paje_names_container_at(names, ids[i])->latest_track;
    __builtin_prefetch(tracks[i]);
  }
  prefetch_links(names, fields, first, end);
  for (size_t i = 0; i < count; i++)
    if (tracks[i])
      lv_track_writer_prefetch(tracks[i]);
}

/* Returns the end of the records that it has dealt with. */
static const PajeRecord *prefetch(PajeNames *names, const PajeLinkFields *fields,
                                  const PajeRecord *first, const PajeRecord *end) {
  const PajeRecord *group_end = first + MIN(end - first, PREFETCHED_RECORDS);
  if (names->meanings->len > FEW_STRINGS + 2 * (size_t)names->containers->len)
    prefetch_values(names, first, group_end);
  if (names->containers->len > FEW_CONTAINERS)
    prefetch_tracks(names, fields, first, group_end);
  return group_end;
}

static bool apply_range(PajeSession *session, PajeDecoder *decoder, const LvChunk *chunk,
                        const PajeRecord *first, const PajeRecord *end) {
  PajeNames *names = session->names;
  LvPlace *place = lv_writer_place(names->writer);
  const PajeRecord *prefetched = first;
  for (const PajeRecord *record = first; record < end; record++) {
    place->line++;
    if (G_UNLIKELY(record == prefetched))
      prefetched = prefetch(names, decoder->batch.links, record, end);
    if (G_UNLIKELY(record->surplus != 0) && record->kind < PAJE_N_KINDS)
      report_damage(names->writer, decoder, chunk, record);
    if (G_LIKELY(record->kind <= PAJE_RESET_STATE))
      apply_state(names, record);
    else if (record->kind == PAJE_START_LINK || record->kind == PAJE_END_LINK)
      apply_link(names, record, &decoder->batch.links[record->link]);
    else if (record->kind == PAJE_NEW_EVENT)
      apply_event(names, record);
    else if (record->kind <= PAJE_SUB_VARIABLE)
      apply_variable(names, record);
    else if (record->kind != PAJE_BLANK_LINE && !apply_rare(session, decoder, chunk, record))
      return false;
  }
  return true;
}

bool paje_apply_records(PajeSession *session, PajeDecoder *decoder, const LvChunk *chunk) {
  if (decoder->n_records == 0)
    return true;
  LvWriter *writer = session->names->writer;
  lv_writer_place(writer)->line = chunk->first_line + decoder->first_line - 1;
  /* One time of each chunk is sample enough. */
  note_time(session, &decoder->records[decoder->n_records / 2]);
  const PajeRecord *last = &decoder->records[decoder->n_records - 1];
  if (!chunk->lacks_last_newline || decoder->end < chunk->length)
    return apply_range(session, decoder, chunk, decoder->records, last + 1);

  if (!apply_range(session, decoder, chunk, decoder->records, last))
    return false;
  const PajeEnding ending = paje_judge_last_record(session->names, decoder, chunk, last);
  if (ending == PAJE_ENDS_IN_DOUBT)
    lv_writer_place(writer)->line++;
  else if (!apply_range(session, decoder, chunk, last, last + 1))
    return false;
  paje_report_ending(writer, ending, line_of(decoder, chunk, last));
  return true;
}
