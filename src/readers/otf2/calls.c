#include "calls.h"

#include <glib/gi18n-lib.h>

#include "attributes.h"
#include "io.h"
#include "messages.h"

static bool is_library(LvCategory category) {
  return category == LV_CATEGORY_MPI_POINT_TO_POINT || category == LV_CATEGORY_MPI_COLLECTIVE ||
         category == LV_CATEGORY_MPI_OTHER || category == LV_CATEGORY_IO;
}

const OtfFrame *otf_library_call(const OtfCursor *cursor) {
  const OtfFrame *top = cursor->depth > 0 ? &cursor->frames[cursor->depth - 1] : NULL;
  return top && is_library(top->category) ? top : NULL;
}

static const OtfRegion *stand_in(OtfCursor *cursor) {
  lv_writer_problem(cursor->writer, "undefined_region",
                    _("A region is not defined; it is called “Undefined region”."));
  cursor->stand_in = (OtfRegion){.value = otf_value(cursor, OTF_TRACK_REGION, "Undefined region"),
                                 .category = LV_CATEGORY_USEFUL};
  return &cursor->stand_in;
}

static inline const OtfRegion *find_region(OtfCursor *cursor, OTF2_RegionRef id) {
  const OtfRegion *region = otf_table_get(&cursor->definitions->regions, id);
  return G_LIKELY(region) ? region : stand_in(cursor);
}

const OtfRegion *otf_region(OtfCursor *cursor, OTF2_RegionRef id) {
  return find_region(cursor, id);
}

G_ALWAYS_INLINE static inline void enter(OtfCursor *cursor, uint64_t region, LvId value,
                                         LvCategory category, LvId attributes) {
  if (G_UNLIKELY(cursor->depth == cursor->n_frames)) {
    cursor->n_frames = 2 * cursor->n_frames + 16;
    cursor->frames = g_renew(OtfFrame, cursor->frames, cursor->n_frames);
  }
  lv_writer_push(cursor->writer, cursor->calls, cursor->time, value, attributes);
  OtfFrame *frame = &cursor->frames[cursor->depth++];
  frame->region = region;
  frame->value = value;
  frame->category = category;
  frame->n_parameters = cursor->parameters->len;
  frame->context = NULL;
  frame->is_sampled = false;
  if (is_library(category))
    frame->entered = otf_now(cursor);
}

void otf_enter(OtfCursor *cursor, LvId value, LvCategory category, LvId attributes) {
  enter(cursor, OTF_NO_REGION, value, category, attributes);
}

/* Parameters come after the Enter, so they go with the Leave. */
G_ALWAYS_INLINE static inline void leave(OtfCursor *cursor) {
  if (cursor->send.depth == cursor->depth)
    otf_close_send(cursor);
  if (G_UNLIKELY(cursor->io.depth == cursor->depth))
    otf_close_io(cursor);
  const uint32_t first = cursor->frames[--cursor->depth].n_parameters;
  GArray *parameters = cursor->parameters;
  LvId attributes = LV_NO_ATTRIBUTES;
  if (G_LIKELY(parameters->len == first)) {
    attributes = otf_attributes(cursor);
  } else {
    attributes = otf_attributes_with(cursor, &g_array_index(parameters, LvAttribute, first),
                                     parameters->len - first);
    g_array_set_size(parameters, first);
  }
  lv_writer_pop(cursor->writer, cursor->calls, cursor->time, attributes);
}

void otf_count_walk(OtfCursor *cursor, uint64_t n_calls) {
  if (lv_builder_admits_walk(cursor->session->builder, n_calls))
    return;
  cursor->is_refused = true;
  cursor->alarm = -LV_TIME_LIMIT - 1;
}

void otf_unwind(OtfCursor *cursor, uint32_t depth) {
  OTF2_AttributeList *list = g_steal_pointer(&cursor->list);
  while (cursor->depth > depth)
    leave(cursor);
  cursor->list = list;
}

static OTF2_CallbackCode on_enter(OTF_RECORD, OTF2_RegionRef id) {
  OTF_ARRIVE();
  const OtfRegion *region = find_region(cursor, id);
  enter(cursor, region != &cursor->stand_in ? id : OTF_NO_REGION, region->value, region->category,
        otf_attributes(cursor));
  return OTF2_CALLBACK_SUCCESS;
}

static uint64_t *count_closed_early(OtfCursor *cursor, LvId value) {
  return otf_table_get(&cursor->closed_early, value)
             ?: otf_table_add(&cursor->closed_early, value, &(uint64_t){0}, sizeof(uint64_t));
}

/* Brings `value` to the top of the stack; false if it is not open. */
static bool uncover(OtfCursor *cursor, LvId value) {
  uint32_t depth = cursor->depth;
  while (depth > 0 && cursor->frames[depth - 1].value != value)
    depth--;
  otf_count_walk(cursor, cursor->depth - depth);
  if (depth == 0) {
    uint64_t *n_expected = count_closed_early(cursor, value);
    if (*n_expected > 0)
      --*n_expected;
    else
      lv_writer_problem(cursor->writer, "leave_without_enter",
                        _("A region is left that was not entered; that is ignored."));
    return false;
  }
  for (uint32_t i = depth; i < cursor->depth; i++) {
    ++*count_closed_early(cursor, cursor->frames[i].value);
    /* EZTrace's own last region crosses the thread's outermost one in every run. */
    if (cursor->frames[i].category != LV_CATEGORY_OVERHEAD)
      lv_writer_problem(cursor->writer, "crossed_regions",
                        _("A region is left while one within it is open; both end there."));
  }
  otf_unwind(cursor, depth);
  return true;
}

static OTF2_CallbackCode on_leave(OTF_RECORD, OTF2_RegionRef id) {
  OTF_ARRIVE();
  if (G_LIKELY(cursor->depth > 0 && cursor->frames[cursor->depth - 1].region == id) ||
      uncover(cursor, find_region(cursor, id)->value))
    leave(cursor);
  return OTF2_CALLBACK_SUCCESS;
}

static bool is_on_stack(const OtfCursor *cursor, const OtfContext *context) {
  return context->depth <= cursor->depth && cursor->frames[context->depth - 1].context == context;
}

/* Makes the stack that of a calling context. Of its frames, the innermost `distance` - 1 are new
 * even if they look the same. False if it is not defined. */
static bool move_to_context(OtfCursor *cursor, OTF2_CallingContextRef id, uint32_t distance) {
  const OtfTable *contexts = &cursor->definitions->contexts;
  OtfContext *context = otf_table_get(contexts, id);
  if (!context || context->depth == 0) {
    lv_writer_problem(cursor->writer, "undefined_context",
                      _("A calling context is undefined or circular; its record is left out."));
    return false;
  }
  const uint32_t depth = context->depth;
  const uint32_t n_new = distance == 0 || distance == OTF2_UNDEFINED_UINT32 ? 0 : distance - 1;
  GPtrArray *unknown = cursor->context;
  g_ptr_array_set_size(unknown, 0);
  for (; context && (unknown->len < n_new || !is_on_stack(cursor, context));
       context = otf_table_get(contexts, context->parent))
    g_ptr_array_add(unknown, context);
  otf_count_walk(cursor, unknown->len);
  bool is_shared = true;
  for (uint32_t i = depth - unknown->len; i < depth; i++) {
    context = unknown->pdata[depth - 1 - i];
    const OtfRegion *region = find_region(cursor, context->region);
    is_shared = is_shared && i < cursor->depth && depth - i > n_new &&
                cursor->frames[i].value == region->value;
    if (!is_shared) {
      otf_unwind(cursor, i);
      otf_enter(cursor, region->value, region->category,
                i + 1 == depth ? otf_attributes(cursor) : LV_NO_ATTRIBUTES);
      cursor->frames[i].is_sampled = true;
    }
    cursor->frames[i].context = context;
  }
  otf_unwind(cursor, depth);
  return true;
}

static OTF2_CallbackCode on_context_enter(OTF_RECORD, OTF2_CallingContextRef id,
                                          uint32_t distance) {
  OTF_ARRIVE();
  /* The entered region itself is always new. */
  if (move_to_context(cursor, id, distance == OTF2_UNDEFINED_UINT32 ? 2 : MAX(distance, 2)))
    cursor->frames[cursor->depth - 1].is_sampled = false;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_context_leave(OTF_RECORD, OTF2_CallingContextRef id) {
  OTF_ARRIVE();
  if (move_to_context(cursor, id, 1))
    leave(cursor);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_sample(OTF_RECORD, OTF2_CallingContextRef id, uint32_t distance,
                                   OTF2_InterruptGeneratorRef generator) {
  OTF_ARRIVE();
  move_to_context(cursor, id, distance);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode add_parameter(OtfCursor *cursor, OTF2_ParameterRef id,
                                       LvAttributeKind kind, LvNumber value) {
  const OtfDefinitions *definitions = cursor->definitions;
  const LvAttribute parameter = {otf_name_in(definitions, &definitions->parameters, id)
                                     ?: otf_format(definitions->builder, "Parameter %u", id),
                                 kind, value};
  if (cursor->depth == 0)
    return otf_mark(cursor, "Parameter", &parameter, 1);
  g_array_append_val(cursor->parameters, parameter);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_text_parameter(OTF_RECORD, OTF2_ParameterRef id, OTF2_StringRef text) {
  OTF_ARRIVE();
  return add_parameter(cursor, id, LV_ATTRIBUTE_TEXT,
                       (LvNumber){.natural = otf_string(cursor->definitions, text)});
}

static OTF2_CallbackCode on_signed_parameter(OTF_RECORD, OTF2_ParameterRef id, int64_t number) {
  OTF_ARRIVE();
  return add_parameter(cursor, id, LV_ATTRIBUTE_SIGNED, (LvNumber){.integer = number});
}

static OTF2_CallbackCode on_unsigned_parameter(OTF_RECORD, OTF2_ParameterRef id, uint64_t number) {
  OTF_ARRIVE();
  return add_parameter(cursor, id, LV_ATTRIBUTE_UNSIGNED, (LvNumber){.natural = number});
}

/* The record that filled the buffer follows the flush but has the time of its start. So the flush
 * is written only when time moves on. */
static OTF2_CallbackCode on_flush(OTF_RECORD, OTF2_TimeStamp end) {
  OTF_ARRIVE();
  cursor->alarm = cursor->time;
  cursor->flush_end = CLAMP((LvTime)(end - cursor->time_zero), cursor->time, LV_TIME_LIMIT);
  return OTF2_CALLBACK_SUCCESS;
}

bool otf_pass_alarm(OtfCursor *cursor, LvTime time) {
  if (cursor->is_refused)
    return false;
  if (time < cursor->time || time > LV_TIME_LIMIT) {
    cursor->runs_backwards = true;
    return false;
  }
  if (cursor->has_begun) {
    lv_writer_push(cursor->writer, cursor->calls, cursor->alarm,
                   otf_value(cursor, OTF_TRACK_REGION, "Buffer flush"), LV_NO_ATTRIBUTES);
    lv_writer_pop(cursor->writer, cursor->calls, MIN(cursor->flush_end, time), LV_NO_ATTRIBUTES);
  }
  lv_writer_cover(cursor->writer, time);
  cursor->has_begun = true;
  cursor->alarm = LV_TIME_LIMIT;
  return true;
}

void otf_finish_calls(OtfCursor *cursor, bool is_whole) {
  if (cursor->has_begun && cursor->alarm != LV_TIME_LIMIT &&
      otf_pass_alarm(cursor, cursor->flush_end))
    cursor->time = cursor->flush_end;
  for (uint32_t i = 0; is_whole && i < cursor->depth; i++)
    if (!cursor->frames[i].is_sampled)
      lv_writer_problem(cursor->writer, "unclosed_regions",
                        _("A region is never left; it ends with its location’s last record."));
  otf_unwind(cursor, 0);
  otf_table_clear(&cursor->closed_early);
}

void otf_listen_to_calls(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(Enter, on_enter);
  OTF_ON(Leave, on_leave);
  OTF_ON(CallingContextEnter, on_context_enter);
  OTF_ON(CallingContextLeave, on_context_leave);
  OTF_ON(CallingContextSample, on_sample);
  OTF_ON(ParameterString, on_text_parameter);
  OTF_ON(ParameterInt, on_signed_parameter);
  OTF_ON(ParameterUnsignedInt, on_unsigned_parameter);
  OTF_ON(BufferFlush, on_flush);
}
