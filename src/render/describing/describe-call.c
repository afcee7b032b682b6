#include "render/describing/describe-private.h"

#include <glib/gi18n-lib.h>

#include "model/state-totals.h"

#define MAX_CALLERS 3

static void add_callers_briefly(LvHit *hit, const LvTrace *trace, LvId path) {
  if (trace->paths[path].depth < 2)
    return;
  GString *callers = g_string_new(NULL);
  path = trace->paths[path].parent;
  for (int i = 0; path != LV_EMPTY_PATH && i <= MAX_CALLERS; i++) {
    g_autofree char *name = i < MAX_CALLERS
                                ? lv_dup_name(trace, trace->values[trace->paths[path].value].name)
                                : g_strdup("…");
    g_string_prepend(callers, i > 0 ? " / " : "");
    g_string_prepend(callers, name);
    path = trace->paths[path].parent;
  }
  lv_hit_add(hit, _("Within"), g_string_free(callers, FALSE));
}

/* The nearest first, as in a debugger; each is labelled with its duration. */
static void add_callers(const LvSubject *subject, const LvTrack *track, const LvCall *call) {
  const LvTrace *trace = subject->trace;
  const guint first = subject->hit->lines->len;
  const uint32_t n_callers = trace->paths[call->path].depth - 1;
  for (uint32_t i = 0; i < MIN(n_callers, MAX_FULLY_LISTED); i++) {
    const LvPick pick = lv_pick_call(trace, track, call->begin_row, n_callers - i);
    const LvCall caller = lv_pick_get_call(trace, pick);
    g_autofree char *duration = lv_format_duration(trace, caller.end - caller.begin);
    lv_subject_add_call(subject, duration, pick);
  }
  lv_hit_add_rest(subject->hit, MAX_FULLY_LISTED, n_callers);
  lv_hit_head(subject->hit, first, _("Called From"));
}

static LvTime measure_exclusive(const LvTrace *trace, const LvTrack *track, const LvCall *call) {
  if (call->end_row == call->begin_row + 1 || call->end == call->begin)
    return call->end - call->begin;
  g_autoptr(LvStateTotals) scratch = lv_state_totals_new(trace);
  size_t n_totals = 0;
  const LvPathTotal *totals =
      lv_state_totals_measure(scratch, track, call->begin, call->end, &n_totals);
  for (size_t i = 0; i < n_totals; i++)
    if (totals[i].path == call->path)
      return totals[i].exclusive;
  return 0;
}

static void add_own_attributes(const LvSubject *subject, const LvTrack *track, const LvCall *call) {
  const LvTrace *trace = subject->trace;
  const LvSeries series = lv_track_series(trace, track);
  const LvId at_begin = lv_series_get(&series, call->begin_row, LV_STATE_ATTRIBUTES);
  const LvId at_end = lv_series_get(&series, call->end_row, LV_STATE_ATTRIBUTES);
  const LvId of_value = trace->values[trace->paths[call->path].value].attributes;
  if (of_value != at_begin)
    lv_subject_add_attributes(subject, of_value);
  lv_subject_add_attributes(subject, at_begin);
  /* A transition that begins a call carries that call's attributes. */
  if (at_end != at_begin &&
      lv_code_step(lv_series_get(&series, call->end_row, LV_STATE_CODE)) == LV_STEP_POP)
    lv_subject_add_attributes(subject, at_end);
}

void lv_describe_call(const LvSubject *subject) {
  const LvTrace *trace = subject->trace;
  const LvTrack *track = &trace->tracks[subject->pick.track];
  const LvCall call = lv_pick_get_call(trace, subject->pick);
  const LvValue *value = &trace->values[trace->paths[call.path].value];
  LvHit *hit = subject->hit;
  hit->kind = LV_HIT_CALL;
  hit->title = lv_dup_name(trace, value->name);
  hit->color = lv_palette_path_color(subject->layout->palette, call.path);
  lv_subject_add_container(subject, _("Container"), track->container);
  lv_subject_add_span(subject);
  lv_describe_wait_of_call(subject);
  if (!subject->is_full) {
    add_callers_briefly(hit, trace, call.path);
    lv_describe_links_of_call(subject);
    add_own_attributes(subject, track, &call);
    return;
  }
  lv_hit_add(hit, _("Exclusive"),
             lv_format_duration(trace, measure_exclusive(trace, track, &call)));
  lv_hit_add(hit, _("Category"), g_strdup(lv_category_label(value->category)));
  if (!g_str_equal(hit->title, lv_trace_string(trace, value->name)))
    lv_hit_add(hit, _("Recorded as"), lv_name_dup_printable(lv_trace_string(trace, value->name)));
  add_own_attributes(subject, track, &call);
  add_callers(subject, track, &call);
  lv_describe_links_of_call(subject);
  lv_describe_records_of_call(subject, &call);
  const guint first = hit->lines->len;
  lv_subject_add_attributes(subject, trace->containers[track->container].attributes);
  lv_hit_head(hit, first, _("Container"));
}
