#include "attributes.h"

#include <glib/gi18n-lib.h>

LvAttribute otf_text_attribute(OtfCursor *cursor, const char *name, LvId text) {
  return (LvAttribute){otf_literal(cursor, name), LV_ATTRIBUTE_TEXT, {.natural = text}};
}

LvAttribute otf_number_attribute(OtfCursor *cursor, const char *name, uint64_t number) {
  return (LvAttribute){otf_literal(cursor, name), LV_ATTRIBUTE_UNSIGNED, {.natural = number}};
}

#define NAME_IN(table, Type, id)                                                                   \
  (otf_table_get(&definitions->table, id)                                                          \
       ? otf_string(definitions, ((const Type *)otf_table_get(&definitions->table, id))->name)     \
       : LV_EMPTY_STRING)

/* What a reference is called; empty where it has no name. */
static LvId name_of_reference(const OtfDefinitions *definitions, OTF2_Type type,
                              OTF2_AttributeValue value) {
  const OtfSourceLine *line = NULL;
  const OtfContext *context = NULL;
  switch (type) {
  case OTF2_TYPE_LOCATION:
    return NAME_IN(locations, OtfLocation, value.locationRef);
  case OTF2_TYPE_LOCATION_GROUP:
    return NAME_IN(processes, OtfProcess, value.locationGroupRef);
  case OTF2_TYPE_REGION:
    return NAME_IN(regions, OtfRegion, value.regionRef);
  case OTF2_TYPE_GROUP:
    return NAME_IN(groups, OtfGroup, value.groupRef);
  case OTF2_TYPE_COMM:
    return NAME_IN(comms, OtfComm, value.commRef);
  case OTF2_TYPE_RMA_WIN:
    return NAME_IN(windows, OtfWindow, value.rmaWinRef);
  case OTF2_TYPE_ATTRIBUTE:
    return otf_name_in(definitions, &definitions->attributes, value.attributeRef);
  case OTF2_TYPE_PARAMETER:
    return otf_name_in(definitions, &definitions->parameters, value.parameterRef);
  case OTF2_TYPE_IO_FILE:
    return otf_name_in(definitions, &definitions->files, value.ioFileRef);
  case OTF2_TYPE_IO_HANDLE:
    return otf_file_of_handle(definitions, value.ioHandleRef);
  case OTF2_TYPE_CALLING_CONTEXT:
    context = otf_table_get(&definitions->contexts, value.callingContextRef);
    return context ? NAME_IN(regions, OtfRegion, context->region) : LV_EMPTY_STRING;
  case OTF2_TYPE_SOURCE_CODE_LOCATION:
    line = otf_table_get(&definitions->source_lines, value.sourceCodeLocationRef);
    return line ? otf_format(
                      definitions->builder, "%s:%u",
                      lv_builder_text(definitions->builder, otf_string(definitions, line->file)),
                      line->line)
                : LV_EMPTY_STRING;
  default:
    return LV_EMPTY_STRING;
  }
}

static LvAttribute convert(const OtfDefinitions *definitions, LvId name, OTF2_Type type,
                           OTF2_AttributeValue value) {
  const LvId text = name_of_reference(definitions, type, value);
  if (text)
    return (LvAttribute){name, LV_ATTRIBUTE_TEXT, {.natural = text}};
  switch (type) {
  case OTF2_TYPE_STRING:
    return (LvAttribute){
        name, LV_ATTRIBUTE_TEXT, {.natural = otf_string(definitions, value.stringRef)}};
  case OTF2_TYPE_FLOAT:
    return (LvAttribute){name, LV_ATTRIBUTE_DOUBLE, {.real = value.float32}};
  case OTF2_TYPE_DOUBLE:
    return (LvAttribute){name, LV_ATTRIBUTE_DOUBLE, {.real = value.float64}};
  case OTF2_TYPE_INT8:
    return (LvAttribute){name, LV_ATTRIBUTE_SIGNED, {.integer = (int64_t)value.int8}};
  case OTF2_TYPE_INT16:
    return (LvAttribute){name, LV_ATTRIBUTE_SIGNED, {.integer = value.int16}};
  case OTF2_TYPE_INT32:
    return (LvAttribute){name, LV_ATTRIBUTE_SIGNED, {.integer = value.int32}};
  case OTF2_TYPE_INT64:
    return (LvAttribute){name, LV_ATTRIBUTE_SIGNED, {.integer = value.int64}};
  case OTF2_TYPE_UINT8:
    return (LvAttribute){name, LV_ATTRIBUTE_UNSIGNED, {.natural = value.uint8}};
  case OTF2_TYPE_UINT16:
    return (LvAttribute){name, LV_ATTRIBUTE_UNSIGNED, {.natural = value.uint16}};
  case OTF2_TYPE_UINT64:
  case OTF2_TYPE_LOCATION:
    return (LvAttribute){name, LV_ATTRIBUTE_UNSIGNED, {.natural = value.uint64}};
  default:
    return (LvAttribute){name, LV_ATTRIBUTE_UNSIGNED, {.natural = value.uint32}};
  }
}

LvId otf_attributes_with(OtfCursor *cursor, const LvAttribute *own, size_t n_own) {
  const OtfDefinitions *definitions = cursor->definitions;
  const uint32_t n_carried =
      cursor->list ? OTF2_AttributeList_GetNumberOfElements(cursor->list) : 0;
  if (n_carried == 0)
    return lv_builder_attributes(definitions->builder, own, n_own);
  GArray *all = g_array_set_size(cursor->attributes, 0);
  g_array_append_vals(all, own, (guint)n_own);
  for (uint32_t i = 0; i < n_carried; i++) {
    OTF2_AttributeRef id = 0;
    OTF2_Type type = OTF2_TYPE_NONE;
    OTF2_AttributeValue value = {0};
    OTF2_AttributeList_GetAttributeByIndex(cursor->list, i, &id, &type, &value);
    const LvId name = otf_name_in(definitions, &definitions->attributes, id)
                          ?: otf_format(definitions->builder, "Attribute %u", id);
    const LvAttribute attribute = convert(definitions, name, type, value);
    g_array_append_val(all, attribute);
  }
  return lv_builder_attributes(definitions->builder, (const LvAttribute *)all->data, all->len);
}

void otf_mark_number(OtfCursor *cursor, OtfTrack track, uint64_t number, const LvAttribute *own,
                     size_t n_own) {
  lv_writer_event(cursor->writer, otf_track(cursor, cursor->location, track), cursor->time,
                  (int64_t)number, otf_attributes_with(cursor, own, n_own));
}

OTF2_CallbackCode otf_mark(OtfCursor *cursor, const char *name, const LvAttribute *own,
                           size_t n_own) {
  otf_mark_number(cursor, OTF_TRACK_EVENT, otf_value(cursor, OTF_TRACK_EVENT, name), own, n_own);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_unknown(OTF_RECORD) {
  OTF_ARRIVE();
  lv_writer_problem(
      cursor->writer, "unknown_records",
      _("A record is newer than libotf2 %s and is left out; messages may be missing."),
      OTF2_VERSION);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_measurement(OTF_RECORD, OTF2_MeasurementMode mode) {
  OTF_ARRIVE();
  return otf_mark(cursor, mode == OTF2_MEASUREMENT_ON ? "Measurement on" : "Measurement off", NULL,
                  0);
}

static OTF2_CallbackCode on_program_begin(OTF_RECORD, OTF2_StringRef name, uint32_t n_arguments,
                                          const OTF2_StringRef *arguments) {
  OTF_ARRIVE();
  LvBuilder *builder = cursor->session->builder;
  g_autoptr(GString) command =
      g_string_new(lv_builder_text(builder, otf_string(cursor->definitions, name)));
  for (uint32_t i = 0; i < n_arguments; i++)
    g_string_append_printf(command, " %s",
                           lv_builder_text(builder, otf_string(cursor->definitions, arguments[i])));
  const LvAttribute own =
      otf_text_attribute(cursor, "command", lv_builder_string(builder, command->str, -1));
  return otf_mark(cursor, "Program begin", &own, 1);
}

static OTF2_CallbackCode on_program_end(OTF_RECORD, int64_t status) {
  OTF_ARRIVE();
  const LvAttribute own = {otf_literal(cursor, "status"), LV_ATTRIBUTE_SIGNED, {.integer = status}};
  return otf_mark(cursor, "Program end", &own, status != OTF2_UNDEFINED_INT64);
}

static OTF2_CallbackCode mark_comm(OtfCursor *cursor, const char *name, OTF2_CommRef id) {
  const LvAttribute own = convert(cursor->definitions, otf_literal(cursor, "communicator"),
                                  OTF2_TYPE_COMM, (OTF2_AttributeValue){.commRef = id});
  return otf_mark(cursor, name, &own, 1);
}

static OTF2_CallbackCode on_comm_create(OTF_RECORD, OTF2_CommRef id) {
  OTF_ARRIVE();
  return mark_comm(cursor, "Communicator create", id);
}

static OTF2_CallbackCode on_comm_destroy(OTF_RECORD, OTF2_CommRef id) {
  OTF_ARRIVE();
  return mark_comm(cursor, "Communicator destroy", id);
}

void otf_listen_to_marks(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(Unknown, on_unknown);
  OTF_ON(MeasurementOnOff, on_measurement);
  OTF_ON(ProgramBegin, on_program_begin);
  OTF_ON(ProgramEnd, on_program_end);
  OTF_ON(CommCreate, on_comm_create);
  OTF_ON(CommDestroy, on_comm_destroy);
}
