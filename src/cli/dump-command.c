#include <glib/gi18n.h>
#include <math.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/dump-line.h"
#include "cli/progress.h"
#include "model/counter-steps.h"
#include "model/links.h"
#include "model/records.h"
#include "model/state-track.h"

#define ROWS_BETWEEN_CHECKS 0x10000

typedef struct {
  const LvTrace *trace;
  const LvScope *scope;
  LvDumpLine *line;
  const LvTrack *track; /* the one at hand */
  LvProgress progress;
  uint64_t n_rows_in_all;
  uint64_t n_rows_seen;
  bool has_failed;
} Dump;

/* Counts a row of the trace, and says whether [begin, end] is to be written. */
static bool wants(Dump *dump, LvTime begin, LvTime end) {
  if (++dump->n_rows_seen % ROWS_BETWEEN_CHECKS == 0) {
    lv_progress_update((double)dump->n_rows_seen / (double)dump->n_rows_in_all, &dump->progress);
    dump->has_failed = ferror(stdout);
  }
  return !dump->has_failed && lv_scope_meets(dump->scope, dump->trace, begin, end);
}

static void put_clipped_span(const Dump *dump, LvTime begin, LvTime end) {
  const LvScope *scope = dump->scope;
  lv_dump_line_span(dump->line, CLAMP(begin, scope->from, scope->to),
                    CLAMP(end, scope->from, scope->to));
}

/* The containers above the chosen ones are written too, so that the tree can be read back. */
static void dump_containers(const Dump *dump) {
  const LvTrace *trace = dump->trace;
  g_autofree bool *is_needed = g_new0(bool, trace->n_containers);
  for (LvId id = trace->n_containers - 1; id != LV_ROOT; id--) {
    is_needed[id] |= lv_scope_has_container(dump->scope, id);
    is_needed[trace->containers[id].parent] |= is_needed[id];
  }
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    const LvContainer *container = &trace->containers[id];
    if (id != LV_ROOT && !is_needed[id])
      continue;
    lv_dump_line_begin(dump->line, "Container", container->parent, container->type);
    put_clipped_span(dump, container->start, container->end);
    lv_dump_line_container(dump->line, id);
    lv_dump_line_end(dump->line);
  }
}

static void dump_call(const LvCall *call, void *data) {
  Dump *dump = data;
  if (!wants(dump, call->begin, call->end))
    return;
  const LvPath *path = &dump->trace->paths[call->path];
  lv_dump_line_begin(dump->line, "State", dump->track->container, dump->track->type);
  put_clipped_span(dump, call->begin, call->end);
  lv_dump_line_whole(dump->line, path->depth - 1);
  lv_dump_line_name(dump->line, dump->trace->values[path->value].name);
  lv_dump_line_end(dump->line);
}

static void dump_states(Dump *dump) {
  LvStateTrack states;
  lv_state_track_init(&states, dump->trace, dump->track);
  lv_state_track_foreach_call(&states, dump_call, dump);
}

static void put_event_value(const Dump *dump, int64_t bits) {
  const LvType *type = &dump->trace->types[dump->track->type];
  const LvNumber number = {.integer = bits};
  if (!type->has_numbers)
    lv_dump_line_name(dump->line, dump->trace->values[bits].name);
  else if (type->number == LV_NUMBER_DOUBLE)
    lv_dump_line_real(dump->line, number.real);
  else if (type->number == LV_NUMBER_SIGNED)
    lv_dump_line_whole(dump->line, number.integer);
  else
    lv_dump_line_whole(dump->line, number.natural);
}

static void dump_events(Dump *dump) {
  const LvSeries series = lv_track_series(dump->trace, dump->track);
  for (uint64_t row = 0; row < series.n_rows; row++) {
    const LvTime time = lv_series_get(&series, row, LV_EVENT_TIME);
    if (!wants(dump, time, time))
      continue;
    lv_dump_line_begin(dump->line, "Event", dump->track->container, dump->track->type);
    lv_dump_line_time(dump->line, time);
    put_event_value(dump, lv_series_get(&series, row, LV_EVENT_VALUE));
    lv_dump_line_end(dump->line);
  }
}

static void dump_counter(Dump *dump) {
  LvCounterTrack counter;
  lv_counter_track_init(&counter, dump->trace, dump->track,
                        lv_counter_natural_reading(&dump->trace->types[dump->track->type]));
  const LvSeries *series = &counter.series;
  LvCounterSteps steps;
  for (uint64_t row = 0; row + 1 < series->n_rows; row++) {
    if (row % LV_BLOCK_ROWS == 0)
      lv_counter_steps_read(&steps, &counter, row >> LV_BLOCK_SHIFT);
    const LvTime begin = lv_series_get(series, row, LV_COUNTER_TIME);
    const LvTime end = lv_series_get(series, row + 1, LV_COUNTER_TIME);
    const double value = steps.values[row % LV_BLOCK_ROWS];
    if (isnan(value) || !wants(dump, begin, end))
      continue;
    lv_dump_line_begin(dump->line, "Variable", dump->track->container, dump->track->type);
    put_clipped_span(dump, begin, end);
    lv_dump_line_real(dump->line, value);
    lv_dump_line_end(dump->line);
  }
}

static void dump_links(Dump *dump, LvLinkClass link_class) {
  LvLinks links;
  lv_links_init(&links, dump->trace, link_class);
  for (uint64_t row = 0; row < links.series.n_rows && !dump->has_failed; row++) {
    const LvLink link = lv_links_get(&links, row);
    const LvTime sent = link.send.begun.time;
    const LvTime received = link.receive.done.time;
    if (!wants(dump, MIN(sent, received), MAX(sent, received)) ||
        !(lv_scope_has_container(dump->scope, link.send.container) ||
          lv_scope_has_container(dump->scope, link.receive.container)))
      continue;
    const LvValue *value = &dump->trace->values[link.value];
    lv_dump_line_begin(dump->line, "Link", link.owner, value->type);
    lv_dump_line_span(dump->line, sent, received);
    lv_dump_line_name(dump->line, value->name);
    lv_dump_line_container(dump->line, link.send.container);
    lv_dump_line_container(dump->line, link.receive.container);
    lv_dump_line_end(dump->line);
  }
}

static void dump_tracks(Dump *dump) {
  for (LvId id = 0; id < dump->trace->n_tracks && !dump->has_failed; id++) {
    dump->track = &dump->trace->tracks[id];
    if (!lv_scope_has_track(dump->scope, dump->trace, dump->track))
      continue;
    if (dump->track->kind == LV_KIND_STATE)
      dump_states(dump);
    else if (dump->track->kind == LV_KIND_EVENT)
      dump_events(dump);
    else if (dump->track->kind == LV_KIND_COUNTER)
      dump_counter(dump);
  }
}

bool lv_dump_command(LvInvocation *invocation, GError **error) {
  if (!lv_invocation_parse(invocation, LV_TAKES_SCOPE, NULL, error) ||
      !lv_invocation_open(invocation, error))
    return false;

  const LvTraceInfo *info = &invocation->trace->info;
  g_autoptr(LvDumpLine) line = lv_dump_line_new(invocation->trace);
  Dump dump = {
      .trace = invocation->trace,
      .scope = &invocation->scope,
      .line = line,
      .progress = lv_progress_begin(_("Writing the rows")),
      .n_rows_in_all = info->n_states + info->n_events + info->n_samples + info->n_links,
  };
  /* Rows that go to a terminal, or through a pipe that may end in one, would mix with it. */
  dump.progress.is_wanted &= lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0;

  dump_containers(&dump);
  dump_tracks(&dump);
  for (LvLinkClass link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++)
    dump_links(&dump, link_class);
  lv_progress_end(&dump.progress);
  return true;
}
