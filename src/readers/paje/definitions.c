/* The records that define types and values, and make and destroy containers. */
#include "session.h"

#include <glib/gi18n-lib.h>

typedef struct {
  PajeNames *names;
  const PajeLine *line;
  const PajeDefinition *definition;
  const PajeRecord *record;
} Fields;

static bool has(const Fields *fields, PajeField field) {
  const size_t token = fields->definition->tokens[field];
  return token != 0 && token < fields->line->n_tokens;
}

static LvToken token_of(const Fields *fields, PajeField field) {
  return fields->line->tokens[fields->definition->tokens[field]];
}

static LvId string_of(const Fields *fields, PajeField field) {
  if (!has(fields, field))
    return LV_NONE;
  const LvToken token = token_of(fields, field);
  return lv_builder_string(fields->names->builder, token.text, (gssize)token.length);
}

static LvId need_any_type(PajeNames *names, LvId string) {
  const LvId type = paje_names_type(names, string);
  if (type == LV_NONE)
    lv_writer_problem(names->writer, "unknown_type",
                      _("The type “%s” was never defined; the record is left out."),
                      lv_builder_text(names->builder, string));
  return type;
}

LvId paje_need_type(PajeNames *names, LvId string, LvKind kind) {
  const LvId type = need_any_type(names, string);
  if (type == LV_NONE || paje_names_type_at(names, type)->kind == kind)
    return type;
  lv_writer_problem(names->writer, "wrong_kind_of_type",
                    _("The type “%s” is for another kind of record; the record is left out."),
                    lv_builder_text(names->builder, string));
  return LV_NONE;
}

LvId paje_need_container(PajeNames *names, LvId string, LvId wanted_type) {
  const LvId container = paje_names_container(names, string, wanted_type);
  if (container == LV_NONE)
    lv_writer_problem(names->writer, "unknown_container",
                      _("The container “%s” was never created; the record is left out."),
                      lv_builder_text(names->builder, string));
  return container;
}

/* One bad reference in a type's definition must not cost all the records of that type. */
static LvId container_type_or_root(const Fields *fields, PajeField field) {
  PajeNames *names = fields->names;
  const LvId string = string_of(fields, field);
  const LvId type = paje_names_type(names, string);
  if (type != LV_NONE && paje_names_type_at(names, type)->kind == LV_KIND_CONTAINER)
    return type;
  lv_writer_problem(names->writer, "unknown_container_type",
                    _("“%s” is no container type; the root's type is taken instead."),
                    lv_builder_text(names->builder, string));
  return LV_ROOT;
}

static void define_type(const Fields *fields, LvKind kind) {
  PajeType type = {.kind = kind,
                   .name = fields->record->name,
                   .parent = container_type_or_root(fields, PAJE_TYPE)};
  if (kind == LV_KIND_LINK) {
    type.ends[0] = container_type_or_root(fields, PAJE_START_TYPE);
    type.ends[1] = container_type_or_root(fields, PAJE_END_TYPE);
  }
  paje_names_add_type(fields->names, &type, fields->record->alias, fields->record->color);
}

static void define_value(const Fields *fields) {
  const LvId type = need_any_type(fields->names, string_of(fields, PAJE_TYPE));
  if (type != LV_NONE)
    paje_names_add_value(fields->names, type, fields->record->name, fields->record->alias,
                         fields->record->color);
}

static void create_container(const Fields *fields) {
  const PajeRecord *record = fields->record;
  PajeNames *names = fields->names;
  const LvId type = paje_need_type(names, string_of(fields, PAJE_TYPE), LV_KIND_CONTAINER);
  if (type == LV_NONE)
    return;
  const LvId parent_type = type == LV_ROOT ? LV_ROOT : paje_names_type_at(names, type)->parent;
  const LvId parent = paje_need_container(names, string_of(fields, PAJE_CONTAINER), parent_type);
  if (parent == LV_NONE)
    return;
  paje_names_check_container(names, parent, parent_type);
  paje_names_add_container(names, parent, type, record->name, record->alias, record->time,
                           record->attributes);
}

static void destroy_container(const Fields *fields) {
  const PajeRecord *record = fields->record;
  PajeNames *names = fields->names;
  const LvId type =
      has(fields, PAJE_TYPE) ? paje_names_type(names, string_of(fields, PAJE_TYPE)) : LV_NONE;
  const LvId container = paje_need_container(names, record->name, type);
  if (container == LV_NONE)
    return;
  paje_names_container_at(names, container)->is_destroyed = true;
  lv_writer_end_container(names->writer, container, record->time);
}

void paje_apply_definition(PajeSession *session, PajeDecoder *decoder,
                           const PajeDefinition *definition, const PajeRecord *record) {
  static const LvKind kinds[PAJE_N_KINDS] = {[PAJE_DEFINE_CONTAINER_TYPE] = LV_KIND_CONTAINER,
                                             [PAJE_DEFINE_STATE_TYPE] = LV_KIND_STATE,
                                             [PAJE_DEFINE_EVENT_TYPE] = LV_KIND_EVENT,
                                             [PAJE_DEFINE_VARIABLE_TYPE] = LV_KIND_COUNTER,
                                             [PAJE_DEFINE_LINK_TYPE] = LV_KIND_LINK};
  const Fields fields = {session->names, &decoder->line, definition, record};
  if (definition->kind == PAJE_CREATE_CONTAINER)
    create_container(&fields);
  else if (definition->kind == PAJE_DESTROY_CONTAINER)
    destroy_container(&fields);
  else if (definition->kind == PAJE_DEFINE_VALUE)
    define_value(&fields);
  else if (definition->kind != PAJE_TRACE_FILE)
    define_type(&fields, kinds[definition->kind]);
  if (has(&fields, PAJE_FILENAME) && token_of(&fields, PAJE_FILENAME).length > 0)
    paje_include(session, token_of(&fields, PAJE_FILENAME));
}
