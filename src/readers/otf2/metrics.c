#include "metrics.h"

#include <glib/gi18n-lib.h>

#include "communicators.h"
#include "model/counter-track.h"

#define MOST_TRACKS (UINT8_MAX / LV_COUNTER_MAX_MEMBERS + 1)

/* A running total falls only when it is reset or wraps, which is rare. */
#define RISES_FOR_A_FALL 10

typedef struct {
  const OtfMetricMember *member;
  LvId type;
  LvNumberKind kind;
  bool is_total;
  double previous;
  uint64_t n_rises;
  uint64_t n_falls;
} Gauge;

/* Where one location's readings of one metric go. */
typedef struct OtfMeter {
  LvTrackWriter *tracks[MOST_TRACKS];
  bool has_readings;
  uint8_t n_gauges;
  Gauge gauges[];
} OtfMeter;

typedef struct OtfMeters {
  GPtrArray *all;
  OtfTable taken; /* the pairs of container and type that have a meter */
} OtfMeters;

static LvCounterMode mode_of(OTF2_MetricMode mode) {
  const unsigned timing = mode & OTF2_METRIC_TIMING_MASK;
  if ((mode & OTF2_METRIC_VALUE_MASK) != OTF2_METRIC_VALUE_ACCUMULATED)
    return timing == OTF2_METRIC_TIMING_LAST ? LV_COUNTER_LEVEL_BEFORE : LV_COUNTER_LEVEL;
  if (timing == OTF2_METRIC_TIMING_LAST)
    return LV_COUNTER_DELTA;
  return timing == OTF2_METRIC_TIMING_NEXT ? LV_COUNTER_DELTA_AFTER : LV_COUNTER_TOTAL;
}

static LvNumberKind kind_of(OTF2_Type type) {
  if (type == OTF2_TYPE_DOUBLE)
    return LV_NUMBER_DOUBLE;
  return type == OTF2_TYPE_INT64 ? LV_NUMBER_SIGNED : LV_NUMBER_UNSIGNED;
}

static LvType type_of(const OtfSession *session, const OtfMetricMember *member) {
  const OtfDefinitions *definitions = &session->definitions;
  const LvId unit = otf_string(definitions, member->unit);
  const bool is_plain_count = g_str_equal(lv_builder_text(session->builder, unit), "#");
  const LvType type = {.kind = LV_KIND_COUNTER,
                       .name = otf_string(definitions, member->name)
                                   ?: lv_builder_string(session->builder, "Metric", -1),
                       .parent = session->location_type,
                       .number = kind_of(member->value_type),
                       .mode = mode_of(member->mode),
                       .unit = is_plain_count ? LV_EMPTY_STRING : unit,
                       .scale = member->scale};
  return type;
}

static LvId add_type(const OtfSession *session, const OtfMetricMember *member) {
  const LvType type = type_of(session, member);
  return lv_builder_add_type(session->builder, &type);
}

/* A container that gets one member from two sources gets two counters of that name. */
static LvId claim_type(const OtfSession *session, OtfMeters *meters, OtfMetricMember *member,
                       LvId container) {
  member->type = member->type ?: add_type(session, member);
  const uint64_t key = (uint64_t)container << 32 | member->type;
  if (otf_table_get(&meters->taken, key))
    return add_type(session, member);
  otf_table_add(&meters->taken, key, &key, sizeof key);
  return member->type;
}

/* NULL where a definition is missing. */
static OtfMeter *add_meter(OtfSession *session, OtfMeters *meters, LvWriter *writer,
                           const OtfMetric *metric, LvId container) {
  const OtfDefinitions *definitions = &session->definitions;
  if (metric && metric->is_instance)
    metric = otf_table_get(&definitions->metrics, metric->class_id);
  if (!metric || metric->n_members == 0)
    return NULL;
  for (unsigned i = 0; i < metric->n_members; i++)
    if (!otf_table_get(&definitions->metric_members, metric->members[i]))
      return NULL;

  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->lock);
  OtfMeter *meter = g_malloc0(sizeof *meter + metric->n_members * sizeof(Gauge));
  g_ptr_array_add(meters->all, meter);
  meter->n_gauges = metric->n_members;
  for (unsigned i = 0; i < metric->n_members; i++) {
    OtfMetricMember *member = otf_table_get(&definitions->metric_members, metric->members[i]);
    const LvId type = claim_type(session, meters, member, container);
    meter->gauges[i] = (Gauge){.member = member,
                               .type = type,
                               .kind = kind_of(member->value_type),
                               .is_total = mode_of(member->mode) == LV_COUNTER_TOTAL};
    LvTrackWriter **track = &meter->tracks[i / LV_COUNTER_MAX_MEMBERS];
    if (*track)
      lv_writer_add_member(writer, *track, type);
    else
      *track = lv_writer_track(writer, container, type);
  }
  return meter;
}

/* The smallest of location, process and node that holds all members; else the root. */
static LvId container_of_group(OtfDefinitions *definitions, OtfGroup *group) {
  OtfLocation **members = group ? otf_group_locations(definitions, group) : NULL;
  if (!members || !members[0])
    return LV_NONE;
  const OtfProcess *process = members[0]->process;
  bool is_one_process = true;
  for (uint32_t i = 1; i < group->n_members; i++) {
    if (members[i] && members[i]->process->node != process->node)
      return LV_ROOT;
    is_one_process &= !members[i] || members[i]->process == process;
  }
  if (is_one_process)
    return group->n_members == 1 ? members[0]->container : process->container;
  const OtfNode *node = otf_table_get(&definitions->nodes, process->node);
  return node ? node->container : LV_ROOT;
}

/* LV_NONE where it is not defined. */
static LvId container_of_scope(OtfDefinitions *definitions, const OtfMetric *instance) {
  const OtfLocation *location = otf_table_get(&definitions->locations, instance->scope);
  const OtfProcess *process = otf_table_get(&definitions->processes, instance->scope);
  const OtfNode *node = otf_table_get(&definitions->nodes, instance->scope);
  switch (instance->scope_kind) {
  case OTF2_SCOPE_LOCATION:
    return location ? location->container : LV_NONE;
  case OTF2_SCOPE_LOCATION_GROUP:
    return process ? process->container : LV_NONE;
  case OTF2_SCOPE_SYSTEM_TREE_NODE:
    return node ? node->container : LV_NONE;
  case OTF2_SCOPE_GROUP:
    return container_of_group(definitions, otf_table_get(&definitions->groups, instance->scope));
  default:
    return LV_NONE;
  }
}

/* Types are made in the archive's order, which no thread's speed should change. */
OtfMeters *otf_meters_new(OtfSession *session) {
  OtfDefinitions *definitions = &session->definitions;
  OtfMeters *meters = g_new0(OtfMeters, 1);
  meters->all = g_ptr_array_new_with_free_func(g_free);
  LvWriter *writer = lv_builder_add_writer(session->builder);
  for (size_t i = 0; i < definitions->metrics.n_items; i++) {
    OtfMetric *metric = definitions->metrics.items[i];
    for (unsigned j = 0; j < metric->n_members; j++) {
      OtfMetricMember *member = otf_table_get(&definitions->metric_members, metric->members[j]);
      if (member && !member->type)
        member->type = add_type(session, member);
    }
    const LvId scope = metric->is_instance ? container_of_scope(definitions, metric) : LV_NONE;
    if (scope != LV_NONE)
      metric->meter = add_meter(session, meters, writer, metric, scope);
  }
  return meters;
}

void otf_meters_free(OtfMeters *meters) {
  g_ptr_array_unref(meters->all);
  otf_table_clear(&meters->taken);
  g_free(meters);
}

void otf_meters_correct_modes(const OtfSession *session) {
  const OtfMeters *meters = session->meters;
  OtfTable sums = {0};
  for (guint i = 0; i < meters->all->len; i++) {
    const OtfMeter *meter = meters->all->pdata[i];
    for (const Gauge *gauge = meter->gauges; gauge < meter->gauges + meter->n_gauges; gauge++) {
      Gauge *sum =
          otf_table_get(&sums, gauge->type)
              ?: otf_table_add(&sums, gauge->type, &(Gauge){.type = gauge->type}, sizeof *sum);
      sum->member = gauge->member;
      sum->n_rises += gauge->n_rises;
      sum->n_falls += gauge->n_falls;
    }
  }
  for (size_t i = 0; i < sums.n_items; i++) {
    const Gauge *sum = sums.items[i];
    if (sum->n_falls * RISES_FOR_A_FALL > sum->n_rises) {
      LvType type = type_of(session, sum->member);
      type.mode = LV_COUNTER_LEVEL;
      lv_builder_update_type(session->builder, sum->type, &type);
    }
  }
  otf_table_clear(&sums);
}

static OtfMeter *find_meter(OtfCursor *cursor, OTF2_MetricRef id) {
  OtfMeter *const *known = otf_table_get(&cursor->meters, id);
  if (G_LIKELY(known))
    return *known;
  OtfSession *session = cursor->session;
  const OtfMetric *metric = otf_table_get(&cursor->definitions->metrics, id);
  OtfMeter *meter = metric && metric->meter && metric->recorder == cursor->location->id
                        ? metric->meter
                        : add_meter(session, session->meters, cursor->writer, metric,
                                    cursor->location->container);
  otf_table_add(&cursor->meters, id, &meter, sizeof(OtfMeter *));
  return meter;
}

static LvNumber read_gauge(Gauge *gauge, OTF2_Type type, OTF2_MetricValue value,
                           bool has_previous) {
  LvNumber number = {.natural = value.unsigned_int};
  const double real = lv_number_to_double(number, kind_of(type));
  if (gauge->is_total && has_previous) {
    gauge->n_rises += real > gauge->previous;
    gauge->n_falls += real < gauge->previous;
  }
  gauge->previous = real;
  /* A record names its values' types again, and need not agree with the definition. */
  if (gauge->kind == LV_NUMBER_DOUBLE)
    number.real = real;
  else if (type == OTF2_TYPE_DOUBLE)
    number.integer =
        real > -(double)LV_TIME_LIMIT && real < (double)LV_TIME_LIMIT ? (int64_t)real : 0;
  return number;
}

static OTF2_CallbackCode on_metric(OTF_RECORD, OTF2_MetricRef id, uint8_t n_values,
                                   const OTF2_Type *types, const OTF2_MetricValue *values) {
  OTF_ARRIVE();
  OtfMeter *meter = find_meter(cursor, id);
  if (!meter || meter->n_gauges != n_values) {
    lv_writer_problem(cursor->writer, "undefined_metric",
                      _("A reading does not match any metric’s definition; it is left out."));
    return OTF2_CALLBACK_SUCCESS;
  }
  LvNumber samples[UINT8_MAX];
  for (unsigned i = 0; i < n_values; i++)
    samples[i] = read_gauge(&meter->gauges[i], types[i], values[i], meter->has_readings);
  meter->has_readings = true;
  for (unsigned first = 0; first < n_values; first += LV_COUNTER_MAX_MEMBERS) {
    const unsigned count = MIN(n_values - first, LV_COUNTER_MAX_MEMBERS);
    lv_writer_sample(cursor->writer, meter->tracks[first / LV_COUNTER_MAX_MEMBERS], cursor->time,
                     ((uint64_t)1 << count) - 1, samples + first);
  }
  return OTF2_CALLBACK_SUCCESS;
}

void otf_listen_to_metrics(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(Metric, on_metric);
}
