#include "analysis/waiting/clocks.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/waiting/clock-fit.h"
#include "analysis/waiting/logical-clock.h"
#include "model/memo.h"
#include "model/parallel.h"
#include "model/retime.h"
#include "model/scratch.h"
#include "model/time-sum.h"

typedef struct {
  const LvGraph *graph;
  const LvInset *insets;
  const LvProcesses *processes;
  LvClockLine *lines; /* NULL where they are of no help */
  LvSpan *spans;      /* as far as they are corrected yet */
} Correction;

static LvTime map_time(const Correction *correction, uint32_t process, LvTime time) {
  const LvClockLine *line = &correction->lines[process];
  const double since = (double)(time - lv_process_middle(correction->processes, process));
  return lv_time_add(
      time, lv_length_add(lv_length_of_real(line->shift), lv_length_of_real(line->slope * since)));
}

/* Beyond 2^53 ticks, rounding alone could make time step back. */
static void apply_line(size_t container, unsigned worker, void *data) {
  const Correction *correction = data;
  const LvGraph *graph = correction->graph;
  const uint32_t process = correction->processes->of_container[container];
  LvTime latest = -LV_TIME_LIMIT;
  for (uint32_t i = graph->first_stop[container]; i < graph->first_stop[container + 1]; i++) {
    const LvTime begin = map_time(correction, process, graph->spans[i].begin);
    const LvTime end = map_time(correction, process, graph->spans[i].end);
    correction->spans[i].begin = latest = MAX(latest, begin);
    correction->spans[i].end = latest = MAX(latest, end);
  }
}

/* Violations that it does not halve come from no offset or drift, so then all clocks stay. */
static uint64_t remove_offsets(Correction *correction, const LvViolations *recorded,
                               GCancellable *cancellable) {
  const LvGraph *graph = correction->graph;
  g_autoptr(GArray) channels =
      lv_clock_channels_collect(graph, correction->insets, correction->processes, cancellable);
  correction->lines = lv_clock_lines_fit(channels, correction->processes, recorded->deepest);
  correction->spans = lv_scratch_new(LvSpan, graph->n_stops);
  lv_parallel_for(graph->trace->n_containers, apply_line, correction);
  const LvViolations left = lv_violations_count(graph, correction->spans, correction->insets, NULL);
  if (left.depth <= recorded->depth / 2)
    return left.count;
  g_clear_pointer(&correction->lines, g_free);
  g_clear_pointer(&correction->spans, lv_scratch_free);
  return recorded->count;
}

static void list_knots(LvId container, LvScratchList *knots, const void *data) {
  const Correction *correction = data;
  const LvGraph *graph = correction->graph;
  const uint32_t first = graph->first_stop[container];
  const uint32_t end = graph->first_stop[container + 1];
  LvKnot *next = lv_scratch_list_add(knots, LvKnot, 2 * (uint64_t)(end - first));
  for (uint32_t i = first; i < end; i++) {
    const LvSpan was = graph->spans[i];
    const LvSpan becomes = correction->spans[i];
    const LvStop *stop = &graph->stops[i];
    *next++ = (LvKnot){was.begin, becomes.begin, stop->begin_row};
    *next++ = (LvKnot){was.end, becomes.end, stop->end_row};
  }
}

static void measure_changes(const Correction *correction, LvId container, LvProcessClock *clock) {
  const LvGraph *graph = correction->graph;
  LvTime before = 0;
  for (uint32_t i = graph->first_stop[container]; i < graph->first_stop[container + 1]; i++) {
    const LvTime begin = correction->spans[i].begin - graph->spans[i].begin;
    const LvTime end = correction->spans[i].end - graph->spans[i].end;
    const LvTime gap = i > graph->first_stop[container] ? ABS(begin - before) : 0;
    clock->largest_shift = MAX(clock->largest_shift, MAX(ABS(begin), ABS(end)));
    clock->largest_stretch = MAX(clock->largest_stretch, MAX(gap, ABS(end - begin)));
    before = end;
  }
}

static void report(const Correction *correction, const uint64_t *n_violations, LvClocks *clocks) {
  const LvProcesses *processes = correction->processes;
  clocks->n_processes = processes->count;
  clocks->processes = g_new0(LvProcessClock, processes->count);
  for (LvId id = 0; id < correction->graph->trace->n_containers; id++) {
    const uint32_t process = processes->of_container[id];
    if (process == LV_NONE)
      continue;
    LvProcessClock *clock = &clocks->processes[process];
    clock->container = processes->containers[process];
    clock->n_violations += n_violations[id];
    if (correction->lines != NULL && correction->lines[process].is_estimated) {
      clock->is_estimated = true;
      clock->offset = -lv_length_of_real(correction->lines[process].shift);
      clock->drift = 1 / (1 + correction->lines[process].slope) - 1;
    }
    measure_changes(correction, id, clock);
    clocks->largest_shift = MAX(clocks->largest_shift, clock->largest_shift);
    clocks->largest_stretch = MAX(clocks->largest_stretch, clock->largest_stretch);
  }
}

/* Leaves the final times in `correction`. */
static bool find_times(LvTrace *trace, Correction *correction, const LvViolations *recorded,
                       LvClocks *clocks, GCancellable *cancellable, GError **error) {
  const LvGraph *graph = correction->graph;
  clocks->n_after_fit = remove_offsets(correction, recorded, cancellable);
  if (clocks->n_after_fit == 0)
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
  const LvCausalOrder *order = lv_causal_order_get(trace, LV_ORDER_BY_DATA, cancellable, error);
  if (order == NULL)
    return false;
  lv_autoscratch const LvSpan *fitted = correction->spans;
  correction->spans = lv_logical_clock_run(graph, order, correction->insets,
                                           fitted != NULL ? fitted : graph->spans, cancellable);
  if (correction->spans == NULL)
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
  clocks->n_left = lv_violations_count(graph, correction->spans, correction->insets, NULL).count;
  return true;
}

static void free_clocks(void *data) {
  LvClocks *clocks = data;
  g_clear_pointer(&clocks->corrected, lv_trace_unref);
  g_free(clocks->processes);
  g_free(clocks);
}

static void *make_clocks(LvTrace *trace, GCancellable *cancellable, GError **error) {
  /* A prediction has one clock; where it drops a call, what is left only looks like a violation. */
  if (g_strcmp0(lv_trace_property(trace, "derivation"), "predicted") == 0)
    return g_new0(LvClocks, 1);
  const LvGraph *graph = lv_graph_get(trace, cancellable, error);
  if (graph == NULL)
    return NULL;
  /* The links need not be read if no arrow points backwards. */
  const bool has_backward = trace->info.links[LV_LINK_MESSAGE].n_backward > 0;
  lv_autoscratch LvInset *insets = has_backward ? lv_insets_new(graph) : NULL;
  g_autofree uint64_t *by_container = g_new0(uint64_t, trace->n_containers);
  const LvViolations recorded = lv_violations_count(graph, graph->spans, insets, by_container);
  LvClocks *clocks = g_new(LvClocks, 1);
  *clocks = (LvClocks){
      .n_checked = recorded.n_checked, .n_violations = recorded.count, .deepest = recorded.deepest};
  if (recorded.count == 0)
    return clocks;
  clocks->worst = LV_NO_ORIGIN;
  clocks->worst.container = graph->stops[recorded.cause].container;
  clocks->worst.peer = graph->stops[recorded.effect].container;
  clocks->worst.from = graph->spans[recorded.effect].end;
  clocks->worst.to = lv_time_add(clocks->worst.from, recorded.deepest);

  insets = has_backward ? insets : lv_insets_new(graph);
  g_auto(LvProcesses) processes = lv_processes_find(graph);
  Correction correction = {.graph = graph, .insets = insets, .processes = &processes};
  if (find_times(trace, &correction, &recorded, clocks, cancellable, error)) {
    report(&correction, by_container, clocks);
    const LvRetiming retiming = {
        .list_knots = list_knots, .data = &correction, .derivation = "corrected"};
    clocks->corrected = lv_trace_retime(trace, &retiming, cancellable, error);
  }
  g_free(correction.lines);
  lv_scratch_free(correction.spans);
  if (clocks->corrected == NULL)
    g_clear_pointer(&clocks, free_clocks);
  return clocks;
}

const LvClocks *lv_clocks_get(LvTrace *trace, GCancellable *cancellable, GError **error) {
  static const LvMemo memo = {make_clocks, free_clocks};
  return lv_memo_get(&memo, trace, cancellable, error);
}

char *lv_clocks_dup_note(const LvClocks *clocks, bool is_corrected) {
  if (clocks->n_violations == 0)
    return NULL;
  g_autofree char *count = lv_format_count(clocks->n_violations);
  g_autofree char *shift = lv_format_duration(clocks->corrected, clocks->largest_shift);
  g_autofree char *left = lv_format_count(clocks->n_left);
  GString *note = g_string_new(NULL);
  g_string_printf(note,
                  ngettext("The clocks disagree: %s message or call ends before its cause.",
                           "The clocks disagree: %s messages or calls end before their cause.",
                           clocks->n_violations),
                  count);
  g_string_append_c(note, ' ');
  if (!is_corrected)
    return g_string_free(g_string_append(note, _("The times are used as recorded.")), FALSE);
  g_string_append_printf(note, _("The times are corrected, by up to %s."), shift);
  if (clocks->n_left > 0)
    g_string_append_printf(g_string_append_c(note, ' '),
                           ngettext("%s is left, since the records form a cycle.",
                                    "%s are left, since the records form cycles.", clocks->n_left),
                           left);
  return g_string_free(note, FALSE);
}

void lv_clocks_add_note(const LvClocks *clocks, bool is_corrected, LvTable *table) {
  g_autofree char *note = lv_clocks_dup_note(clocks, is_corrected);
  if (note != NULL)
    lv_table_add_note(table, "%s", note);
}
