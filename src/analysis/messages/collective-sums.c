#include "analysis/messages/collective-sums.h"

#include <glib/gi18n.h>

#include "analysis/profile.h"
#include "model/parallel.h"
#include "model/records.h"
#include "model/state-track.h"

typedef struct {
  __int128 bytes;
  bool is_known;
} Volume;

typedef struct {
  const LvRequest *request;
  GArray *rows;           /* of the profile: one for each kind */
  uint32_t *kind_of_name; /* for each string, 1 + an index into `rows`, or 0 */
  Volume *volumes;        /* for each worker, one for each kind */
} Kinds;

static LvCell cell_of(const LvTable *profile, size_t row, const char *column) {
  return lv_table_cell(profile, row, lv_table_column(profile, column));
}

static bool is_collective(const LvTable *profile, size_t row) {
  return cell_of(profile, row, "category").id == LV_CATEGORY_MPI_COLLECTIVE;
}

/* Paraver records each call twice, the second time as a mere “Group Communication”. So of a
 * container's state types only the main one counts, if that knows collectives. */
static bool *find_telling_types(const LvTrace *trace) {
  g_autofree bool *has_collectives = g_new0(bool, trace->n_types);
  for (LvId id = 0; id < trace->n_values; id++)
    if (trace->values[id].category == LV_CATEGORY_MPI_COLLECTIVE)
      has_collectives[trace->values[id].type] = true;
  bool *tells = g_new0(bool, trace->n_strings);
  for (LvId id = 0; id < trace->n_tracks; id++) {
    const LvTrack *track = &trace->tracks[id];
    const LvId main_track = trace->containers[track->container].main_track;
    if (track->kind == LV_KIND_STATE && has_collectives[track->type] &&
        (id == main_track || !has_collectives[trace->tracks[main_track].type]))
      tells[trace->types[track->type].name] = true;
  }
  return tells;
}

static int compare_times(const void *a, const void *b, void *profile) {
  const LvTickSum first = cell_of(profile, *(const size_t *)a, "inclusive").ticks;
  const LvTickSum second = cell_of(profile, *(const size_t *)b, "inclusive").ticks;
  return LV_COMPARE(second, first);
}

static void list_kinds(Kinds *kinds, LvTable *profile) {
  g_autofree bool *tells = find_telling_types(profile->trace);
  const bool has_type = kinds->request->scope->type_name != LV_NONE;
  for (size_t row = 0; row < profile->n_rows; row++)
    if (is_collective(profile, row) && (has_type || tells[cell_of(profile, row, "type").id]))
      g_array_append_val(kinds->rows, row);
  g_array_sort_with_data(kinds->rows, compare_times, profile);
  for (guint kind = kinds->rows->len; kind > 0; kind--) {
    const size_t row = g_array_index(kinds->rows, size_t, kind - 1);
    kinds->kind_of_name[cell_of(profile, row, "state").id] = kind;
  }
}

/* A record names only the operation, which MPI_Bcast and MPI_Ibcast share. Its call tells more. */
static uint32_t find_kind(const Kinds *kinds, const LvStateTrack *calls, LvMoment begun) {
  const LvTrace *trace = kinds->request->trace;
  uint64_t row = 0;
  if (!lv_state_track_row_at_moment(calls, begun, &row))
    return 0;
  const LvId value = trace->paths[lv_state_track_path(calls, row)].value;
  return value != LV_NONE ? kinds->kind_of_name[trace->values[value].name] : 0;
}

static void add_track(size_t item, unsigned worker, void *data) {
  const Kinds *kinds = data;
  const LvTrace *trace = kinds->request->trace;
  const LvScope *scope = kinds->request->scope;
  if (trace->tracks[item].kind != LV_KIND_COLLECTIVE ||
      g_cancellable_is_cancelled(kinds->request->cancellable))
    return;
  const LvSeries series = lv_track_series(trace, &trace->tracks[item]);
  LvStateTrack calls = {0};
  LvId open_track = LV_NONE;
  for (uint64_t row = lv_series_seek(&series, 0, scope->from); row < series.n_rows; row++) {
    const LvCollective part = lv_collective_get(&series, row);
    if (!lv_scope_meets(scope, trace, part.begun.time, part.begun.time))
      break;
    const LvId track = trace->containers[part.caller].main_track;
    if (lv_collective_class(&part) != 0 || part.sent < 0 || track == LV_NONE ||
        !lv_scope_has_container(scope, part.caller))
      continue;
    if (track != open_track)
      lv_state_track_init(&calls, trace, &trace->tracks[track]);
    open_track = track;
    const uint32_t kind = find_kind(kinds, &calls, part.begun);
    if (kind != 0) {
      Volume *volume = &kinds->volumes[(size_t)worker * kinds->rows->len + kind - 1];
      *volume = (Volume){volume->bytes + part.sent, true};
    }
  }
}

static uint64_t sum_bytes(const Kinds *kinds, guint kind) {
  Volume sum = {0};
  for (size_t worker = 0; worker < lv_parallel_n_workers(); worker++) {
    const Volume *part = &kinds->volumes[worker * kinds->rows->len + kind];
    sum = (Volume){sum.bytes + part->bytes, sum.is_known || part->is_known};
  }
  return sum.is_known ? (uint64_t)MIN(sum.bytes, LV_NO_COUNT) : LV_NO_COUNT;
}

static LvTable *tabulate(const Kinds *kinds, const LvTable *profile) {
  static const LvTableColumn columns[] = {
      {"collective", N_("Collective"), LV_CELL_NAME}, {"calls", N_("Calls"), LV_CELL_COUNT},
      {"time", N_("Time"), LV_CELL_DURATION},         {"mean", N_("Mean"), LV_CELL_MEAN},
      {"bytes", N_("Bytes"), LV_CELL_BYTES},
  };
  LvTable *table = lv_table_new(profile->trace, columns, G_N_ELEMENTS(columns));
  bool has_bytes = false;
  for (guint kind = 0; kind < kinds->rows->len; kind++) {
    const size_t row = g_array_index(kinds->rows, size_t, kind);
    const uint64_t bytes = sum_bytes(kinds, kind);
    const LvCell cells[G_N_ELEMENTS(columns)] = {cell_of(profile, row, "state"),
                                                 cell_of(profile, row, "calls"),
                                                 cell_of(profile, row, "inclusive"),
                                                 cell_of(profile, row, "mean"),
                                                 {.count = bytes}};
    lv_table_add_row(table, cells, lv_table_origin(profile, row));
    has_bytes |= bytes != LV_NO_COUNT;
  }
  if (table->n_rows == 0)
    lv_table_add_note(table, _("There are no collectives in this range."));
  else if (!has_bytes)
    lv_table_add_note(table, _("The trace records no sizes for these collectives."));
  return table;
}

LvTable *lv_collective_sums_tabulate(const LvRequest *request, GError **error) {
  g_autoptr(LvTable) profile = lv_profile_table(request, LV_PROFILE_STATES, false, error);
  if (profile == NULL)
    return NULL;
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(size_t));
  g_autofree uint32_t *kind_of_name = g_new0(uint32_t, request->trace->n_strings);
  Kinds kinds = {request, rows, kind_of_name, NULL};
  list_kinds(&kinds, profile);
  g_autofree Volume *volumes = g_new0(Volume, (size_t)lv_parallel_n_workers() * rows->len);
  kinds.volumes = volumes;
  lv_parallel_for(rows->len > 0 ? request->trace->n_tracks : 0, add_track, &kinds);
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  return tabulate(&kinds, profile);
}
