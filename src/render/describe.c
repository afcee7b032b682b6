#include "render/describe.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "model/links.h"
#include "model/records.h"
#include "render/counter-painter.h"
#include "render/row-details.h"
#include "render/shares.h"

/* What a tooltip has room for. */
#define MAX_LISTED 8
#define MAX_CALLERS 3

/* Limits on the search for a long call's messages. */
#define MAX_CALL_LINKS 256
#define MAX_LINK_BLOCKS 16384

static void clear_line(void *data) {
  LvHitLine *line = data;
  g_free(line->label);
  g_free(line->value);
}

static char *dup_name(const LvTrace *trace, LvId name) {
  return lv_name_dup_display(lv_trace_string(trace, name));
}

static char *dup_container(const LvTrace *trace, LvId container) {
  g_autofree char *path = lv_trace_dup_container_path(trace, container);
  return container == LV_ROOT ? g_strdup(_("All")) : lv_name_dup_printable(path);
}

/* To a tenth of a pixel. */
static char *dup_time(const LvLayout *layout, LvTime time) {
  return lv_format_time(layout->trace, time, (LvTime)(0.1 / layout->columns_per_tick));
}

/* Takes `title`. */
static LvHit *new_hit(LvHitKind kind, char *title, LvId container, LvTime from, LvTime to) {
  LvHit *hit = g_new(LvHit, 1);
  *hit = (LvHit){.kind = kind, .container = container, .from = from, .to = to};
  hit->title = title;
  hit->lines = g_array_new(FALSE, FALSE, sizeof(LvHitLine));
  hit->links = g_array_new(FALSE, FALSE, sizeof(LvLink));
  g_array_set_clear_func(hit->lines, clear_line);
  return hit;
}

/* Takes `value`. */
static LvHitLine *add_line(LvHit *hit, const char *label, char *value) {
  LvHitLine line = {.label = g_strdup(label)};
  line.value = value;
  g_array_append_val(hit->lines, line);
  return &g_array_index(hit->lines, LvHitLine, hit->lines->len - 1);
}

static void add_attributes(LvHit *hit, const LvTrace *trace, LvId list) {
  size_t n_attributes = 0;
  const LvAttribute *attributes = lv_trace_attributes(trace, list, &n_attributes);
  for (size_t i = 0; i < MIN(n_attributes, MAX_LISTED); i++) {
    g_autofree char *name = dup_name(trace, attributes[i].name);
    g_autofree char *text = lv_trace_dup_attribute_text(trace, &attributes[i]);
    add_line(hit, name, lv_name_dup_printable(text));
  }
}

static void add_span(LvHit *hit, const LvLayout *layout) {
  add_line(hit, _("Start"), dup_time(layout, hit->from));
  add_line(hit, _("Duration"), lv_format_duration(layout->trace, hit->to - hit->from));
}

static char *dup_level(const LvTrace *trace, const LvType *type, double value) {
  g_autofree char *unit = lv_name_dup_printable(lv_trace_string(trace, type->unit));
  const bool is_rate = lv_counter_natural_reading(type) == LV_READING_RATE;
  return g_strdup_printf("%'.9g%s%s%s", value, *unit != '\0' ? " " : "", unit, is_rate ? "/s" : "");
}

/* Counters that never change have no row of their own in most traces. */
static void add_constants(LvHit *hit, const LvLayout *layout, const LvContainer *container) {
  const LvTrace *trace = layout->trace;
  for (LvId id = container->first_track;
       id < container->first_track + container->n_tracks && hit->lines->len < 2 * MAX_LISTED;
       id++) {
    if (trace->tracks[id].kind != LV_KIND_COUNTER || layout->survey->track_varies[id])
      continue;
    const LvType *type = &trace->types[trace->tracks[id].type];
    LvCounterTrack counter;
    lv_counter_track_init(&counter, trace, &trace->tracks[id], lv_counter_natural_reading(type));
    const LvCounterRange range =
        lv_counter_track_range(&counter, trace->info.start, trace->info.end);
    g_autofree char *name = dup_name(trace, type->name);
    if (range.covered > 0)
      add_line(hit, name, dup_level(trace, type, range.most));
  }
}

LvHit *lv_describe_container(const LvLayout *layout, LvId id) {
  const LvTrace *trace = layout->trace;
  const LvContainer *container = &trace->containers[id];
  LvHit *hit =
      new_hit(LV_HIT_CONTAINER, dup_container(trace, id), id, container->start, container->end);
  add_line(hit, _("Type"), dup_name(trace, trace->types[container->type].name));
  if (container->n_descendants > 0)
    add_line(hit, _("Containers within"), lv_format_count(container->n_descendants));
  add_span(hit, layout);
  add_attributes(hit, trace, container->attributes);
  add_constants(hit, layout, container);
  return hit;
}

/* Tracers write a send just before or after its call begins, and a receive just before or after
 * its call ends. */
static bool call_holds(const LvStateTrack *states, const LvCall *call, LvMoment moment,
                       bool is_send) {
  uint64_t row = 0;
  const uint64_t next = lv_state_track_row_at_moment(states, moment, &row) ? row + 1 : 0;
  if (next > call->begin_row && next <= call->end_row)
    return true;
  return is_send ? next == call->begin_row && moment.time == call->begin
                 : next == call->end_row + 1 && moment.time == call->end;
}

static void add_block_links(LvHit *hit, const LvLinks *links, uint64_t block,
                            const LvStateTrack *states, const LvCall *call) {
  const LvColumn senders = lv_series_column(&links->series, block, LV_LINK_SENDER);
  const LvColumn receivers = lv_series_column(&links->series, block, LV_LINK_RECEIVER);
  for (unsigned row = 0; row < lv_series_block_rows(&links->series, block); row++) {
    const bool sends = lv_column_get(&senders, row) == hit->container;
    const bool receives = lv_column_get(&receivers, row) == hit->container;
    if (!sends && !receives)
      continue;
    const LvLink link = lv_links_get(links, (block << LV_BLOCK_SHIFT) + row);
    if ((sends && call_holds(states, call, link.send.begun, true)) ||
        (receives && call_holds(states, call, link.receive.done, false)))
      g_array_append_val(hit->links, link);
  }
}

static void add_messages(LvHit *hit, const LvStateTrack *states, const LvCall *call) {
  LvLinks links;
  lv_links_init(&links, states->trace, LV_LINK_MESSAGE);
  uint64_t block = lv_links_next_block(&links, 0, call->begin, call->end);
  for (int i = 0;
       block < links.series.n_blocks && i < MAX_LINK_BLOCKS && hit->links->len < MAX_CALL_LINKS;
       i++) {
    add_block_links(hit, &links, block, states, call);
    block = lv_links_next_block(&links, block + 1, call->begin, call->end);
  }
  if (hit->links->len == 0)
    return;
  g_autofree char *count = lv_format_count(hit->links->len);
  add_line(hit, _("Messages"),
           block < links.series.n_blocks ? g_strdup_printf(_("at least %s"), count)
                                         : g_strdup(count));
}

static void add_callers(LvHit *hit, const LvTrace *trace, LvId path) {
  if (trace->paths[path].depth < 2)
    return;
  GString *callers = g_string_new(NULL);
  path = trace->paths[path].parent;
  for (int i = 0; path != LV_EMPTY_PATH && i <= MAX_CALLERS; i++) {
    g_autofree char *name = i < MAX_CALLERS
                                ? dup_name(trace, trace->values[trace->paths[path].value].name)
                                : g_strdup("…");
    g_string_prepend(callers, i > 0 ? " / " : "");
    g_string_prepend(callers, name);
    path = trace->paths[path].parent;
  }
  add_line(hit, _("Within"), g_string_free(callers, FALSE));
}

LvHit *lv_describe_call(const LvLayout *layout, const LvTrack *track, uint64_t row) {
  const LvTrace *trace = layout->trace;
  LvStateTrack states;
  lv_state_track_init(&states, trace, track);
  const LvId path = lv_state_track_path(&states, row);
  const LvCall call = lv_state_track_call(&states, row, trace->paths[path].depth);
  const LvValue *value = &trace->values[trace->paths[path].value];
  LvHit *hit =
      new_hit(LV_HIT_CALL, dup_name(trace, value->name), track->container, call.begin, call.end);
  hit->color = lv_palette_path_color(layout->palette, path);
  add_line(hit, _("Container"), dup_container(trace, track->container));
  add_span(hit, layout);
  add_callers(hit, trace, path);
  if (layout->view->shows_messages)
    add_messages(hit, &states, &call);
  add_attributes(hit, trace, lv_series_get(&states.series, call.begin_row, LV_STATE_ATTRIBUTES));
  return hit;
}

LvHit *lv_describe_shares(const LvLayout *layout, uint32_t first_row, uint32_t end_row, LvTime from,
                          LvTime to) {
  const LvTrace *trace = layout->trace;
  uint32_t n_tracks = 0;
  g_autoptr(GArray) shares = lv_shares_measure(layout, first_row, end_row, from, to, &n_tracks);
  if (shares->len == 0)
    return NULL;
  const LvId container = layout->rows->rows[first_row].container;
  g_autofree char *first = dup_container(trace, container);
  g_autofree char *last = dup_container(trace, layout->rows->rows[end_row - 1].container);
  char *title = end_row - first_row > 1 ? g_strdup_printf("%s – %s", first, last) : g_strdup(first);
  LvHit *hit = new_hit(LV_HIT_SHARES, title, container, from, to);

  const double whole = (double)(to - from) * n_tracks;
  double others = 0;
  for (guint i = 0; i < shares->len; i++) {
    const LvSwatchShare *share = &g_array_index(shares, LvSwatchShare, i);
    if (i >= MAX_LISTED) {
      others += share->ticks;
      continue;
    }
    g_autofree char *name = dup_name(trace, share->swatch->name);
    const double ratio =
        shares->len == 1 && share->ticks > whole * (1 - 1e-6) ? 1 : share->ticks / whole;
    add_line(hit, name, lv_format_ratio(ratio))->color = share->swatch->color;
  }
  if (others > 0)
    add_line(hit, _("Other states"), lv_format_ratio(others / whole));
  if (n_tracks > 1)
    add_line(hit, _("Containers"), lv_format_count(n_tracks));
  add_span(hit, layout);
  return hit;
}

static char *dup_link_title(const LvTrace *trace, LvLinkClass link_class, const LvLink *link,
                            uint32_t count) {
  g_autofree char *number = lv_format_count(count);
  if (count > 1 && link_class == LV_LINK_MESSAGE)
    return g_strdup_printf(ngettext("First of %s message", "First of %s messages", count), number);
  if (count > 1)
    return g_strdup_printf(ngettext("First of %s link", "First of %s links", count), number);
  return link_class == LV_LINK_MESSAGE ? g_strdup(_("Message"))
                                       : dup_name(trace, trace->values[link->value].name);
}

LvHit *lv_describe_link(const LvLayout *layout, LvLinkClass link_class, uint64_t row,
                        uint32_t count) {
  const LvTrace *trace = layout->trace;
  LvLinks links;
  lv_links_init(&links, trace, link_class);
  const LvLink link = lv_links_get(&links, row);
  const LvTime sent = link.send.begun.time;
  const LvTime received = link.receive.done.time;
  LvHit *hit = new_hit(LV_HIT_LINK, dup_link_title(trace, link_class, &link, count), LV_NONE,
                       MIN(sent, received), MAX(sent, received));
  g_array_append_val(hit->links, link);
  add_line(hit, _("From"), dup_container(trace, link.send.container));
  add_line(hit, _("To"), dup_container(trace, link.receive.container));
  add_line(hit, _("Sent"), dup_time(layout, sent));
  add_line(hit, received < sent ? _("Arrives before it is sent, by") : _("Duration"),
           lv_format_duration(trace, hit->to - hit->from));
  if (link.size != LV_UNKNOWN)
    add_line(hit, _("Size"), lv_format_bytes(link.size));
  if (link.tag != LV_UNKNOWN)
    add_line(hit, _("Tag"), g_strdup_printf("%" G_GINT64_FORMAT, link.tag));
  add_attributes(hit, trace, link.send.attributes);
  return hit;
}

LvHit *lv_describe_event(const LvLayout *layout, const LvTrack *track, uint64_t row,
                         uint64_t count) {
  const LvTrace *trace = layout->trace;
  const LvType *type = &trace->types[track->type];
  const LvSeries series = lv_track_series(trace, track);
  int64_t event[LV_EVENT_N_COLUMNS];
  lv_series_get_row(&series, row, LV_EVENT_N_COLUMNS, event);
  const int64_t value = event[LV_EVENT_VALUE];
  LvHit *hit = new_hit(LV_HIT_EVENT,
                       dup_name(trace, type->has_numbers ? type->name : trace->values[value].name),
                       track->container, event[LV_EVENT_TIME], event[LV_EVENT_TIME]);
  hit->color = lv_event_color(layout, track, value);
  const LvAttribute number = {type->name, (LvAttributeKind)type->number, {.integer = value}};
  if (type->has_numbers)
    add_line(hit, _("Value"), lv_trace_dup_attribute_text(trace, &number));
  else
    add_line(hit, _("Type"), dup_name(trace, type->name));
  add_line(hit, _("Container"), dup_container(trace, track->container));
  add_line(hit, _("Time"), dup_time(layout, hit->from));
  if (count > 1)
    add_line(hit, _("Further events here"), lv_format_count(count - 1));
  add_attributes(hit, trace, event[LV_EVENT_ATTRIBUTES]);
  return hit;
}

LvHit *lv_describe_counter(const LvLayout *layout, const LvRow *row, LvTime from, LvTime to) {
  const LvTrace *trace = layout->trace;
  const LvCounterRange range = lv_counter_row_range(layout, row, from, to);
  if (range.covered == 0)
    return NULL;
  const LvId id = lv_rows_track(layout->rows, trace, row, 0)->type;
  const LvType *type = &trace->types[id];
  LvHit *hit = new_hit(LV_HIT_COUNTER, dup_name(trace, type->name), row->container, from, to);
  hit->color = layout->palette->type_colors[id];
  if (range.least == range.most) {
    add_line(hit, _("Value"), dup_level(trace, type, range.most));
  } else {
    add_line(hit, _("Greatest"), dup_level(trace, type, range.most));
    add_line(hit, _("Mean"), dup_level(trace, type, range.integral / (double)range.covered));
    add_line(hit, _("Least"), dup_level(trace, type, range.least));
  }
  add_line(hit, _("Top of the row"), dup_level(trace, type, layout->survey->scales[id].most));
  add_line(hit, _("Container"), dup_container(trace, row->container));
  add_line(hit, _("Time"), dup_time(layout, from));
  return hit;
}

LvHit *lv_describe_rate(const LvLayout *layout, uint64_t count, LvTime from, LvTime to) {
  g_autofree char *number = lv_format_count(count);
  char *title = g_strdup_printf(ngettext("%s message sent", "%s messages sent", count), number);
  LvHit *hit = new_hit(LV_HIT_RATE, title, LV_NONE, from, to);
  add_span(hit, layout);
  const double rate = (double)count / lv_trace_seconds(layout->trace, MAX(to - from, 1));
  add_line(hit, _("Per second"), g_strdup_printf(rate < 1000 ? "%.3g" : "%'.0f", rate));
  return hit;
}
