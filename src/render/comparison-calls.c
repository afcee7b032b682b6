#include <glib/gi18n-lib.h>

#include "analysis/names.h"
#include "analysis/region-key.h"
#include "model/parallel.h"
#include "model/state-track.h"
#include "render/comparison.h"

#define NEVER INT64_MAX

typedef struct {
  LvTime earliest;
  uint64_t most_calls;
} Found;

typedef struct {
  const LvTrace *trace;
  const bool *is_region_path;
  const bool *is_region_type;
  uint64_t nth;
  GCancellable *cancellable;
  Found *found; /* by each worker */
} Search;

static void search_track(size_t item, unsigned worker, void *data) {
  const Search *search = data;
  const LvTrack *track = &search->trace->tracks[item];
  if (track->kind != LV_KIND_STATE || !search->is_region_type[track->type])
    return;
  Found *found = &search->found[worker];
  const LvSeries series = lv_track_series(search->trace, track);
  uint64_t n_calls = 0;
  for (uint64_t block = 0; block < series.n_blocks; block++) {
    if (series.blocks[block].start >= found->earliest ||
        g_cancellable_is_cancelled(search->cancellable))
      return;
    const LvColumn codes = lv_series_column(&series, block, LV_STATE_CODE);
    const unsigned n_rows = lv_series_block_rows(&series, block);
    for (unsigned row = 0; row < n_rows; row++) {
      const int64_t code = lv_column_get(&codes, row);
      n_calls += lv_code_enters(code) && search->is_region_path[lv_code_path(code)];
      if (n_calls == search->nth) {
        const LvTime time = lv_series_get(&series, (block << LV_BLOCK_SHIFT) + row, LV_STATE_TIME);
        found->earliest = MIN(found->earliest, time);
        return;
      }
    }
  }
  found->most_calls = MAX(found->most_calls, n_calls);
}

static bool *list_values_named(const LvTrace *trace, const char *region) {
  g_autofree char *wanted = lv_region_dup_key(region);
  bool *is_named = g_new(bool, trace->n_values + 1);
  for (LvId id = 0; id < trace->n_values; id++) {
    g_autofree char *key = lv_region_dup_key(lv_trace_string(trace, trace->values[id].name));
    is_named[id] = g_str_equal(key, wanted);
  }
  return is_named;
}

static void explain_absence(const char *region, uint64_t most_calls, GError **error) {
  g_autofree char *name = lv_name_dup_printable(region);
  g_autofree char *count = lv_format_count(most_calls);
  if (most_calls == 0)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("“%s” is never called."), name);
  else
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("The last call of “%s” is number %s."),
                name, count);
}

bool lv_comparison_find_call(LvTrace *trace, const char *region, uint64_t nth, LvTime *time,
                             GCancellable *cancellable, GError **error) {
  g_return_val_if_fail(nth > 0, false);
  g_autofree bool *is_region = list_values_named(trace, region);
  g_autofree bool *is_region_path = g_new0(bool, trace->n_paths);
  g_autofree bool *is_region_type = g_new0(bool, trace->n_types);
  for (LvId path = 1; path < trace->n_paths; path++) {
    const LvId value = trace->paths[path].value;
    is_region_path[path] = is_region[value];
    is_region_type[trace->values[value].type] |= is_region[value];
  }
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree Found *found = g_new(Found, n_workers);
  for (unsigned i = 0; i < n_workers; i++)
    found[i] = (Found){NEVER, 0};
  Search search = {trace, is_region_path, is_region_type, nth, cancellable, found};
  lv_parallel_for(trace->n_tracks, search_track, &search);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return false;
  Found all = {NEVER, 0};
  for (unsigned i = 0; i < n_workers; i++)
    all = (Found){MIN(all.earliest, found[i].earliest), MAX(all.most_calls, found[i].most_calls)};
  if (all.earliest == NEVER) {
    explain_absence(region, all.most_calls, error);
    return false;
  }
  *time = all.earliest;
  return true;
}
