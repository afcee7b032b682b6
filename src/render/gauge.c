#include "render/gauge.h"

#include <math.h>

#include "analysis/names.h"
#include "model/parallel.h"

/* The scale ends at the extreme value, unless that is more than OUTLIER_FACTOR times the
 * PERCENTILE of the values on its side of 0. Those come from about N_PROBES samples. */
#define PERCENTILE 0.98
#define OUTLIER_FACTOR 4.0
#define HEADROOM 1.25
#define N_PROBES 20000

struct LvGauges {
  const LvTrace *trace;
  LvGauge **slots; /* for each type: the natural reading, then the other */
};

typedef struct {
  LvCounterTrack counter;
  LvCounterRange *summary;
  LvCounterRange range;
} Member;

typedef struct {
  const LvTrace *trace;
  Member *members;
} Job;

LvReading lv_view_reading(const LvView *view, const LvTrace *trace, LvId type) {
  const bool is_rate = lv_counter_natural_reading(&trace->types[type]) == LV_READING_RATE;
  return is_rate != lv_view_type_has_mark(view, type, LV_TYPE_OTHER_READING) ? LV_READING_RATE
                                                                             : LV_READING_LEVEL;
}

static void measure_member(size_t item, unsigned worker, void *data) {
  const Job *job = data;
  Member *member = &job->members[item];
  if (member->counter.reading != lv_counter_natural_reading(member->counter.type)) {
    member->summary = lv_counter_track_summarise(&member->counter);
    lv_counter_track_use_summary(&member->counter, member->summary);
  }
  member->range =
      lv_counter_track_range(&member->counter, job->trace->info.start, job->trace->info.end);
}

/* Random strides, because a fixed one could keep step with the program's iterations. */
static GArray *probe(const Member *members, guint n_members) {
  uint64_t n_rows = 0;
  for (guint i = 0; i < n_members; i++)
    n_rows += members[i].counter.series.n_rows;
  const int32_t stride_end = (int32_t)MIN(2 * (n_rows / N_PROBES) + 2, INT32_MAX);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
  uint64_t row = 0;
  for (guint i = 0; i < n_members; row -= members[i++].counter.series.n_rows) {
    for (; row < members[i].counter.series.n_rows; row += g_rand_int_range(random, 1, stride_end)) {
      double value = 0;
      if (lv_counter_track_step(&members[i].counter, row, &value))
        g_array_append_val(values, value);
    }
  }
  return values;
}

static int compare_values(const void *a, const void *b) {
  return LV_COMPARE(*(const double *)a, *(const double *)b);
}

/* To two digits, so that a label can say it exactly. */
static double round_up(double value) {
  const double unit = pow(10, floor(log10(value)) - 1);
  const double rounded = ceil(value / unit - 1e-9) * unit;
  return isfinite(rounded) ? fmax(rounded, value) : value;
}

/* How far the scale reaches on the side of 0 that `sign` names. */
static double find_reach(const GArray *values, double sign, double extreme) {
  if (!(sign * extreme > 0))
    return 0;
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint i = 0; i < values->len; i++) {
    const double size = sign * g_array_index(values, double, i);
    if (size > 0)
      g_array_append_val(sizes, size);
  }
  g_array_sort(sizes, compare_values);
  const double usual = sizes->len > 0
                           ? g_array_index(sizes, double, (guint)(PERCENTILE * (sizes->len - 1)))
                           : sign * extreme;
  return round_up(sign * extreme > OUTLIER_FACTOR * usual ? HEADROOM * usual : sign * extreme);
}

static double share_below_zero(const GArray *values) {
  guint n_below = 0;
  guint n_above = 0;
  for (guint i = 0; i < values->len; i++) {
    n_below += g_array_index(values, double, i) < 0;
    n_above += g_array_index(values, double, i) > 0;
  }
  return n_below + n_above > 0 ? (double)n_below / (n_below + n_above) : 0.5;
}

static void set_scale(LvGauge *gauge, const Member *members, guint n_members) {
  double least = 0;
  double most = 0;
  for (guint i = 0; i < n_members; i++) {
    if (members[i].range.covered > 0) {
      least = fmin(least, members[i].range.least);
      most = fmax(most, members[i].range.most);
    }
  }
  g_autoptr(GArray) values = probe(members, n_members);
  double above = find_reach(values, 1, most);
  double below = find_reach(values, -1, least);
  /* A total that wraps around gives one huge step on the side where nothing else lies. */
  const double negative = share_below_zero(values);
  if (negative < 1 - PERCENTILE && below > above)
    below = 0;
  if (negative > PERCENTILE && above > below)
    above = 0;
  gauge->least = below > 0 ? -below : 0;
  gauge->most = above > 0 || below > 0 ? above : 1;
  gauge->clips_high = most > gauge->most;
  gauge->clips_low = least < gauge->least;
}

static LvGauge *new_gauge(const LvTrace *trace, LvId name, LvReading reading) {
  LvGauge *gauge = g_new0(LvGauge, 1);
  gauge->reading = reading;
  gauge->summaries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GPtrArray) tracks = g_ptr_array_new();
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++)
    if (track->kind == LV_KIND_COUNTER && trace->types[track->type].name == name)
      g_ptr_array_add(tracks, (void *)track);
  g_autofree Member *members = g_new0(Member, tracks->len + 1);
  for (guint i = 0; i < tracks->len; i++)
    lv_counter_track_init(&members[i].counter, trace, tracks->pdata[i], reading);
  lv_parallel_for(tracks->len, measure_member, &(Job){trace, members});
  for (guint i = 0; i < tracks->len; i++)
    if (members[i].summary)
      g_hash_table_insert(gauge->summaries, tracks->pdata[i], members[i].summary);
  set_scale(gauge, members, tracks->len);
  return gauge;
}

LvGauges *lv_gauges_new(const LvTrace *trace) {
  LvGauges *gauges = g_new(LvGauges, 1);
  *gauges = (LvGauges){trace, g_new0(LvGauge *, 2 * (size_t)trace->n_types)};
  return gauges;
}

void lv_gauges_free(LvGauges *gauges) {
  for (size_t i = 0; i < 2 * (size_t)gauges->trace->n_types; i++) {
    if (gauges->slots[i])
      g_hash_table_unref(gauges->slots[i]->summaries);
    g_free(gauges->slots[i]);
  }
  g_free(gauges->slots);
  g_free(gauges);
}

static LvGauge **find_slot(LvGauges *gauges, const LvView *view, LvId type) {
  return &gauges
              ->slots[2 * (size_t)type + lv_view_type_has_mark(view, type, LV_TYPE_OTHER_READING)];
}

const LvGauge *lv_gauges_peek(LvGauges *gauges, const LvView *view, LvId type) {
  return g_atomic_pointer_get(find_slot(gauges, view, type));
}

const LvGauge *lv_gauges_get(LvGauges *gauges, const LvView *view, LvId type) {
  const LvTrace *trace = gauges->trace;
  LvGauge **slot = find_slot(gauges, view, type);
  if (g_once_init_enter(slot))
    g_once_init_leave(
        slot, new_gauge(trace, trace->types[type].name, lv_view_reading(view, trace, type)));
  return *slot;
}

LvCounterTrack lv_gauge_open(const LvGauge *gauge, const LvTrace *trace, const LvTrack *track) {
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, track, gauge->reading);
  const LvCounterRange *summary = g_hash_table_lookup(gauge->summaries, track);
  if (summary)
    lv_counter_track_use_summary(&counter, summary);
  return counter;
}

char *lv_gauge_dup_label(const LvGauge *gauge, const LvTrace *trace, LvId type, double value) {
  static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
  size_t power = 0;
  for (; fabs(value) >= 999.5 && power + 1 < G_N_ELEMENTS(prefixes); power++)
    value /= 1000;
  g_autofree char *unit = lv_name_dup_printable(lv_trace_string(trace, trace->types[type].unit));
  /* The prefix stays with the number, since the unit may have one of its own. */
  return g_strdup_printf("%.3g%s%s%s%s", value, prefixes[power], *unit != '\0' ? " " : "", unit,
                         gauge->reading == LV_READING_RATE ? "/s" : "");
}
