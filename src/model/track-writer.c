/* What all kinds of track share while they are built: their order in time, and their end. */
#include "builder-private.h"

#include <glib/gi18n-lib.h>

#include "records-private.h"
#include "scratch-sort.h"

/* A container's newest tracks are found in its list, and only the others in the builder's set. */
#define N_UNHASHED_TRACKS 4

/* The container's track of `type`, or NULL. Then the set is made ready for one more. */
static LvTrackWriter *find_track(LvBuilder *builder, LvId container, LvId type) {
  LvTrackWriter *track = builder->container_tracks->pdata[container];
  for (int i = 1; track && track->type != type && i < N_UNHASHED_TRACKS; i++)
    track = track->older;
  if (!track || track->type == type)
    return track;
  g_hash_table_add(builder->track_set, track);
  const LvTrackWriter wanted = {.container = container, .type = type};
  return g_hash_table_lookup(builder->track_set, &wanted);
}

LvTrackWriter *lv_writer_track(LvWriter *writer, LvId container, LvId type) {
  LvBuilder *builder = writer->builder;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  /* The load will fail, but until then the reader needs a track to write to. */
  if (!lv_builder_expect_id(builder, "lv_writer_track: container", container,
                            builder->containers->len))
    container = LV_ROOT;
  if (!lv_builder_expect_id(builder, "lv_writer_track: type", type, builder->types->len))
    type = LV_ROOT;
  LvTrackWriter *track = find_track(builder, container, type);
  if (track)
    return track;

  track = lv_pool_take(builder->pool, sizeof *track);
  track->series.pool = builder->pool;
  track->container = container;
  track->type = type;
  track->kind = g_array_index(builder->types, LvType, type).kind;
  track->last_time = INT64_MAX;
  track->peak = INT64_MIN;
  track->end = g_array_index(builder->containers, LvContainer, container).end;
  track->older = builder->container_tracks->pdata[container];
  builder->container_tracks->pdata[container] = track;
  g_ptr_array_add(builder->tracks, track);
  return track;
}

void lv_track_writer_clear(LvTrackWriter *track) {
  lv_series_writer_clear(&track->series);
  lv_scratch_list_clear(&track->late_intervals);
  g_clear_pointer(&track->members, g_array_unref);
  g_clear_pointer(&track->instances, g_hash_table_unref);
}

void lv_track_writer_prefetch(const LvTrackWriter *track) {
  const LvSeriesWriter *series = &track->series;
  __builtin_prefetch(series->staged + (size_t)series->n_staged * series->n_columns, 1);
  /* A pop reads the call below the top one, and a push writes the one above. */
  __builtin_prefetch(track->frames + track->depth - (track->depth > 0));
  __builtin_prefetch(track->frames + track->depth + (track->frames != NULL), 1);
}

static void close_at(LvWriter *writer, LvTrackWriter *track, LvTime time) {
  if (track->kind == LV_KIND_STATE)
    lv_state_append(writer, track, time, LV_STEP_RESET, LV_NONE, LV_NO_ATTRIBUTES);
  else if (track->kind == LV_KIND_COUNTER)
    lv_counter_close(writer, track, time);
}

static void report_after_end(LvWriter *writer, LvId name) {
  lv_writer_problem(writer, "after_container_end",
                    _("“%s” was already destroyed; its later records are kept."),
                    lv_builder_text(writer->builder, name));
}

static LvId container_name(LvBuilder *builder, LvId container) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  return g_array_index(builder->containers, LvContainer, container).name;
}

/* The container's end still closes what was open then. */
static void outlive_container(LvWriter *writer, LvTrackWriter *track) {
  if (!track->outlives_container && track->series.n_staged > 0) {
    lv_writer_cover(writer, track->last_time);
    track->is_unsorted |= track->end < track->last_time;
    close_at(writer, track, track->end);
  }
  track->outlives_container = true;
}

void lv_writer_note_odd_time(LvWriter *writer, LvTrackWriter *track, LvTime time) {
  lv_writer_cover(writer, time);
  if (time > track->end) {
    report_after_end(writer, container_name(writer->builder, track->container));
    outlive_container(writer, track);
  }
  if (time >= track->last_time || track->series.n_staged == 0)
    return;
  lv_writer_cover(writer, track->last_time);
  track->is_unsorted = true;
  track->peak = MAX(track->peak, track->last_time);
  /* Collectives and I/O operations are given when they end, so theirs is no fault of the trace. */
  if (track->kind != LV_KIND_COLLECTIVE && track->kind != LV_KIND_IO &&
      !writer->builder->expects_disorder)
    lv_writer_problem(
        writer, "unsorted_records", _("Time steps back on “%s”; its records were sorted."),
        lv_builder_text(writer->builder, container_name(writer->builder, track->container)));
}

static void end_one_container(LvWriter *writer, LvId id, LvTime time) {
  LvContainer *container = &g_array_index(writer->builder->containers, LvContainer, id);
  container->end = time;
  for (LvTrackWriter *track = writer->builder->container_tracks->pdata[id]; track;
       track = track->older) {
    track->end = time;
    if (track->series.n_staged > 0 && !track->has_intervals &&
        MAX(track->peak, track->last_time) > time) {
      report_after_end(writer, container->name);
      outlive_container(writer, track);
    }
  }
}

void lv_writer_end_container(LvWriter *writer, LvId container, LvTime time) {
  LvBuilder *builder = writer->builder;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  if (!lv_builder_expect_id(builder, "lv_writer_end_container: container", container,
                            builder->containers->len))
    return;
  lv_writer_cover(writer, time);
  const LvContainer *containers = (const LvContainer *)builder->containers->data;
  for (LvId id = container;;) {
    if (containers[id].end == LV_NEVER_ENDED) {
      end_one_container(writer, id, time);
      if (containers[id].first_child != LV_NONE) {
        id = containers[id].first_child;
        continue;
      }
    }
    while (id != container && containers[id].next_sibling == LV_NONE)
      id = containers[id].parent;
    if (id == container)
      return;
    id = containers[id].next_sibling;
  }
}

typedef struct {
  LvTime time;
  uint64_t row;
} Place;

static int compare_places(const void *a, const void *b) {
  return LV_COMPARE(((const Place *)a)->time, ((const Place *)b)->time);
}

static void sort_track(LvWriter *writer, LvTrackWriter *track) {
  const unsigned n_columns = MAX(track->series.n_columns, LV_STATE_N_COLUMNS);
  const LvSeries unsorted =
      lv_series_open(writer->slab.base, lv_series_writer_finish(&track->series, &writer->slab));
  lv_autoscratch Place *order = lv_scratch_new(Place, unsorted.n_rows);
  for (uint64_t row = 0; row < unsorted.n_rows; row++)
    order[row] = (Place){lv_series_get(&unsorted, row, 0), row};
  lv_scratch_sort(order, unsorted.n_rows, sizeof *order, compare_places);
  track->depth = 0;
  track->n_calls = 0;
  track->n_misfits = 0;
  g_clear_pointer(&track->instances, g_hash_table_unref);

  for (uint64_t i = 0; i < unsorted.n_rows; i++) {
    int64_t row[LV_MAX_COLUMNS];
    lv_series_get_row(&unsorted, order[i].row, n_columns, row);
    if (track->kind == LV_KIND_STATE) {
      lv_state_replay(writer, track, row);
    } else if (track->has_levels) {
      lv_level_replay(writer, track, &unsorted, order[i].row);
    } else if (track->kind == LV_KIND_COLLECTIVE) {
      const LvCollective collective = lv_collective_get(&unsorted, order[i].row);
      lv_collective_append(writer, track, &collective);
    } else {
      lv_series_writer_add(&track->series, &writer->slab, row, n_columns);
    }
  }
}

static void report_misfits(LvWriter *writer, const LvTrackWriter *track) {
  const char *name =
      lv_builder_text(writer->builder, container_name(writer->builder, track->container));
  g_autofree char *message =
      track->has_intervals
          ? g_strdup_printf(_("States overlap on “%s”; the later one is on top."), name)
          : g_strdup_printf(_("A state ends on “%s” where none is open; that is ignored."), name);
  lv_writer_add_problems(writer, track->has_intervals ? "overlapping_states" : "pop_of_empty_stack",
                         track->first_misfit, track->n_misfits, message);
}

void lv_writer_finish_track(LvWriter *writer, LvTrackWriter *track, LvTime trace_end) {
  if (track->series.n_staged == 0)
    return;
  const LvTime end = track->outlives_container ? trace_end : MIN(track->end, trace_end);
  if (track->has_intervals) {
    lv_intervals_finish(writer, track, end);
  } else {
    if (track->is_unsorted)
      sort_track(writer, track);
    if (track->kind != LV_KIND_STATE || track->depth > 0)
      close_at(writer, track, end);
  }
  if (track->n_misfits > 0)
    report_misfits(writer, track);
  track->stored = lv_series_writer_finish(&track->series, &writer->slab);
}
