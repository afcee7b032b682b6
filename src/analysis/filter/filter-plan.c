#include "analysis/filter/filter-plan.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/filter/filter-file.h"
#include "analysis/path-ranks.h"
#include "analysis/radix-sort.h"
#include "model/state-totals.h"

/* In OTF2, a time stamp takes 9 bytes and an entry or exit about 3. Counters that are read together
 * share a record, in which each has a type, a length and a few bytes of value. */
#define TRANSITION_BYTES 12
#define READING_BYTES 4
#define SAMPLE_BYTES 6

/* A counter with this share of a thread's transitions as samples is read at each of them. */
#define LEAST_SAMPLE_SHARE 0.9
#define MOST_SAMPLE_SHARE 1.1

typedef enum {
  ROLE_FUNCTION,      /* the program's own */
  ROLE_COMMUNICATION, /* a runtime's, whose callers are worth keeping */
  ROLE_INCIDENTAL,    /* a runtime's or the tracer's, which may turn up anywhere */
} Role;

typedef struct {
  LvTickSum time;
  uint64_t calls;
  double records;
  double bytes;
  bool leads_to_communication;
} PathSum;

typedef struct {
  const LvTrace *trace;
  PathSum *paths;
  uint64_t *most_calls;  /* by name */
  uint64_t *track_calls; /* by name; all 0 between tracks */
} Sums;

static const char *paradigm_of(const LvTrace *trace, const LvValue *value) {
  const LvAttribute *paradigm = lv_trace_find_attribute(trace, value->attributes, "paradigm");
  return paradigm && paradigm->kind == LV_ATTRIBUTE_TEXT
             ? lv_trace_string(trace, (LvId)paradigm->value.natural)
             : NULL;
}

static bool is_from_score_p(const LvTrace *trace) {
  return g_str_has_prefix(lv_trace_property(trace, "producer") ?: "", "Score-P");
}

/* A category may be a guess from the name, so it yields where Score-P has told the paradigms. */
static Role role_of(const LvTrace *trace, const LvValue *value, bool has_paradigms) {
  const char *paradigm = paradigm_of(trace, value);
  if (value->category == LV_CATEGORY_OVERHEAD)
    return ROLE_INCIDENTAL;
  if (paradigm != NULL) {
    static const char *const incidental[] = {"measurement", "memory", "sampling", NULL};
    return g_strv_contains(incidental, paradigm) ? ROLE_INCIDENTAL : ROLE_COMMUNICATION;
  }
  const char *name = lv_trace_string(trace, value->name);
  switch (value->category) {
  case LV_CATEGORY_USEFUL:
    return g_str_has_prefix(name, "!$") || g_str_has_prefix(name, "OpenMP ") ? ROLE_COMMUNICATION
                                                                             : ROLE_FUNCTION;
  case LV_CATEGORY_IDLE:
    return has_paradigms ? ROLE_FUNCTION : ROLE_INCIDENTAL;
  case LV_CATEGORY_ACCELERATOR:
  case LV_CATEGORY_RUNTIME:
    return has_paradigms ? ROLE_FUNCTION : ROLE_COMMUNICATION;
  default:
    return ROLE_COMMUNICATION;
  }
}

static unsigned count_counters_read_along(const LvTrace *trace, const LvTrack *states) {
  const LvContainer *container = &trace->containers[states->container];
  const double n_transitions = (double)lv_track_series(trace, states).n_rows;
  unsigned n_counters = 0;
  for (uint32_t i = 0; i < container->n_tracks; i++) {
    const LvTrack *track = &trace->tracks[container->first_track + i];
    const double share = (double)lv_track_series(trace, track).n_rows / n_transitions;
    n_counters +=
        track->kind == LV_KIND_COUNTER && share >= LEAST_SAMPLE_SHARE && share <= MOST_SAMPLE_SHARE;
  }
  return n_counters;
}

static void add_track(Sums *sums, LvStateTotals *scratch, const LvTrack *track) {
  const LvTrace *trace = sums->trace;
  size_t n_totals = 0;
  const LvPathTotal *totals =
      lv_state_totals_measure(scratch, track, trace->info.start, trace->info.end, &n_totals);
  uint64_t n_calls = 0;
  for (size_t i = 0; i < n_totals; i++) {
    n_calls += totals[i].calls;
    sums->track_calls[lv_path_top(trace, totals[i].path)->name] += totals[i].calls;
  }
  /* Where one state replaces another, a call has no exit of its own. */
  const double per_call =
      MIN(2, (double)lv_track_series(trace, track).n_rows / (double)MAX(n_calls, 1));
  const unsigned n_counters = count_counters_read_along(trace, track);
  const unsigned bytes =
      TRANSITION_BYTES + (n_counters > 0 ? READING_BYTES + n_counters * SAMPLE_BYTES : 0);
  for (size_t i = 0; i < n_totals; i++) {
    PathSum *sum = &sums->paths[totals[i].path];
    sum->calls += totals[i].calls;
    sum->time += totals[i].exclusive;
    sum->records += (double)totals[i].calls * per_call * (1 + n_counters);
    sum->bytes += (double)totals[i].calls * per_call * bytes;
    const LvId name = lv_path_top(trace, totals[i].path)->name;
    sums->most_calls[name] = MAX(sums->most_calls[name], sums->track_calls[name]);
    sums->track_calls[name] = 0;
  }
}

/* In an archive, the other states are not regions. */
static bool add_tracks(Sums *sums, GCancellable *cancellable) {
  const LvTrace *trace = sums->trace;
  const bool is_archive = g_str_equal(lv_trace_string(trace, trace->info.format), "otf2");
  g_autoptr(LvStateTotals) scratch = lv_state_totals_new(trace);
  for (LvId id = 0; id < trace->n_tracks; id++) {
    const LvTrack *track = &trace->tracks[id];
    if (g_cancellable_is_cancelled(cancellable))
      return false;
    if (track->kind == LV_KIND_STATE &&
        (!is_archive || trace->containers[track->container].main_track == id))
      add_track(sums, scratch, track);
  }
  return true;
}

/* Makes the times inclusive. A rule goes by name, so namesakes are one region. Returns those that
 * were called, and flags in `is_fixed` the names that are not the program's own. */
static GArray *gather_regions(Sums *sums, bool *is_fixed) {
  const LvTrace *trace = sums->trace;
  const bool has_paradigms = is_from_score_p(trace);
  GArray *regions = g_array_new(FALSE, FALSE, sizeof(LvFilterRegion));
  g_autofree uint32_t *places = g_new0(uint32_t, trace->n_strings); /* 1 + the index */
  for (LvId id = trace->n_paths; id-- > 0;) {
    const PathSum *sum = &sums->paths[id];
    const LvPath *path = &trace->paths[id];
    if (sum->calls == 0)
      continue;
    const LvValue *value = &trace->values[path->value];
    const Role role = role_of(trace, value, has_paradigms);
    sums->paths[path->parent].time += sum->time;
    sums->paths[path->parent].leads_to_communication |=
        sum->leads_to_communication || role == ROLE_COMMUNICATION;
    is_fixed[value->name] |= role != ROLE_FUNCTION;
    if (places[value->name] == 0) {
      const LvFilterRegion first = {
          .name = value->name, .value = path->value, .most_calls = sums->most_calls[value->name]};
      places[value->name] = g_array_append_val(regions, first)->len;
    }
    LvFilterRegion *region = &g_array_index(regions, LvFilterRegion, places[value->name] - 1);
    region->calls += sum->calls;
    region->time += sum->time;
    region->records += (uint64_t)llround(sum->records);
    region->bytes += (uint64_t)llround(sum->bytes);
    region->leads_to_communication |= sum->leads_to_communication;
  }
  return regions;
}

static uint64_t key_of_region(const void *region, void *data) {
  return ~((const LvFilterRegion *)region)->records;
}

static int compare_regions(const void *first, const void *second, void *data) {
  const uint32_t *ranks = data;
  const LvFilterRegion *a = first;
  const LvFilterRegion *b = second;
  return LV_COMPARE(b->records, a->records) ?: LV_COMPARE(ranks[a->name], ranks[b->name]);
}

static void take_candidates(LvFilterPlan *plan, GArray *called, const bool *is_fixed) {
  const size_t n_called = called->len;
  plan->regions = (LvFilterRegion *)g_array_free(called, FALSE);
  bool has_unwritable = false;
  for (size_t i = 0; i < n_called; i++) {
    const LvFilterRegion region = plan->regions[i];
    if (is_fixed[region.name])
      g_array_append_val(plan->fixed, region.name);
    else if (lv_filter_file_can_name(lv_trace_string(plan->trace, region.name)))
      plan->regions[plan->n_regions++] = region;
    else
      has_unwritable = true;
  }
  lv_sort_by_key(plan->regions, plan->n_regions, sizeof *plan->regions, key_of_region,
                 compare_regions, (void *)lv_name_ranks_get(plan->trace));
  if (has_unwritable)
    g_ptr_array_add(plan->notes, g_strdup(_("Some regions stay because a filter cannot spell their "
                                            "names, such as those with control characters.")));
}

LvFilterPlan *lv_filter_plan_new(LvTrace *trace, GCancellable *cancellable) {
  g_autofree PathSum *paths = g_new0(PathSum, trace->n_paths);
  g_autofree uint64_t *most_calls = g_new0(uint64_t, trace->n_strings);
  g_autofree uint64_t *track_calls = g_new0(uint64_t, trace->n_strings);
  Sums sums = {trace, paths, most_calls, track_calls};
  if (!add_tracks(&sums, cancellable))
    return NULL;
  LvFilterPlan *plan = g_atomic_rc_box_new0(LvFilterPlan);
  plan->trace = lv_trace_ref(trace);
  plan->fixed = g_array_new(FALSE, FALSE, sizeof(LvId));
  plan->notes = g_ptr_array_new_with_free_func(g_free);
  if (!is_from_score_p(trace))
    g_ptr_array_add(plan->notes,
                    g_strdup(_("Score-P did not record this trace, and may use other names.")));
  g_autofree bool *is_fixed = g_new0(bool, trace->n_strings);
  take_candidates(plan, gather_regions(&sums, is_fixed), is_fixed);
  return plan;
}

LvFilterPlan *lv_filter_plan_ref(LvFilterPlan *plan) {
  return g_atomic_rc_box_acquire(plan);
}

static void clear_plan(void *data) {
  LvFilterPlan *plan = data;
  lv_trace_unref(plan->trace);
  g_free(plan->regions);
  g_array_unref(plan->fixed);
  g_ptr_array_unref(plan->notes);
}

void lv_filter_plan_free(LvFilterPlan *plan) {
  if (plan != NULL)
    g_atomic_rc_box_release_full(plan, clear_plan);
}

LvFilterSaving lv_filter_plan_saving(const LvFilterPlan *plan) {
  LvFilterSaving saving = {0};
  for (size_t i = 0; i < plan->n_regions; i++) {
    if (plan->regions[i].is_excluded) {
      saving.n_regions++;
      saving.records += plan->regions[i].records;
      saving.bytes += plan->regions[i].bytes;
    }
  }
  saving.records = MIN(saving.records, plan->trace->info.n_records);
  return saving;
}

char *lv_filter_plan_dup_summary(const LvFilterPlan *plan) {
  const LvFilterSaving saving = lv_filter_plan_saving(plan);
  if (saving.n_regions == 0)
    return g_strdup(_("No region is left out, so the trace would be no smaller."));
  g_autofree char *regions = lv_format_count(saving.n_regions);
  g_autofree char *records = lv_format_count(saving.records);
  g_autofree char *all = lv_format_count(plan->trace->info.n_records);
  g_autofree char *share = lv_format_ratio(lv_filter_plan_share(plan, saving.records));
  g_autofree char *bytes = lv_format_bytes(saving.bytes);
  return g_strdup_printf(
      ngettext("Leaving out %s region saves %s of %s records (%s), or about %s as OTF2.",
               "Leaving out %s regions saves %s of %s records (%s), or about %s as OTF2.",
               saving.n_regions),
      regions, records, all, share, bytes);
}
