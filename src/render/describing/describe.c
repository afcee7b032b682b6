#include "render/describing/describe-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/counter-metric.h"
#include "render/counter-painter.h"
#include "render/shares.h"

LvHit *lv_describe_shares(const LvLayout *layout, uint32_t first_row, uint32_t end_row, LvTime from,
                          LvTime to) {
  const LvTrace *trace = layout->trace;
  uint32_t n_tracks = 0;
  g_autoptr(GArray) shares =
      lv_shares_measure(layout, first_row, end_row, from, to, &n_tracks, NULL);
  if (shares->len == 0)
    return NULL;
  const LvId container = layout->rows->rows[first_row].container;
  g_autofree char *first = lv_dup_container(trace, container);
  g_autofree char *last = lv_dup_container(trace, layout->rows->rows[end_row - 1].container);
  char *title = end_row - first_row > 1 ? g_strdup_printf("%s – %s", first, last) : g_strdup(first);
  LvHit *hit = lv_hit_new(LV_HIT_SHARES, title, container, from, to);

  const double whole = (double)(to - from) * n_tracks;
  double others = 0;
  for (guint i = 0; i < shares->len; i++) {
    const LvSwatchShare *share = &g_array_index(shares, LvSwatchShare, i);
    if (i >= MAX_LISTED) {
      others += share->ticks;
      continue;
    }
    g_autofree char *name = lv_name_dup_display(share->swatch->name);
    const double ratio =
        shares->len == 1 && share->ticks > whole * (1 - 1e-6) ? 1 : share->ticks / whole;
    lv_hit_add(hit, name, lv_format_ratio(ratio))->color = share->swatch->color;
  }
  if (others > 0)
    lv_hit_add(hit, _("Other states"), lv_format_ratio(others / whole));
  if (n_tracks > 1)
    lv_hit_add(hit, _("Containers"), lv_format_count(n_tracks));
  lv_hit_add_span(hit, layout);
  return hit;
}

LvHit *lv_describe_counter(const LvLayout *layout, const LvRow *row, LvTime from, LvTime to) {
  const LvTrace *trace = layout->trace;
  const LvGauge *gauge = lv_counter_row_gauge(layout, row);
  if (gauge->metric)
    return lv_describe_metric(layout, gauge, row, from, to);
  const LvCounterRange range = lv_counter_row_range(layout, row, from, to);
  if (range.covered == 0)
    return NULL;
  const LvId id = lv_rows_track(layout->rows, trace, row, 0)->type;
  const LvType *type = &trace->types[id];
  LvHit *hit = lv_hit_new(LV_HIT_COUNTER, lv_dup_name(trace, type->name), row->container, from, to);
  hit->color = layout->palette->type_colors[id];
  if (range.least == range.most) {
    lv_hit_add(hit, _("Value"), lv_dup_reading(trace, type, gauge->reading, range.most));
  } else {
    lv_hit_add(hit, _("Greatest"), lv_dup_reading(trace, type, gauge->reading, range.most));
    lv_hit_add(hit, _("Mean"),
               lv_dup_reading(trace, type, gauge->reading, range.integral / (double)range.covered));
    lv_hit_add(hit, _("Least"), lv_dup_reading(trace, type, gauge->reading, range.least));
  }
  lv_hit_add(hit, _("Top of the scale"), lv_dup_reading(trace, type, gauge->reading, gauge->most));
  lv_hit_add(hit, _("Container"), lv_dup_container(trace, row->container));
  lv_hit_add(hit, _("Time"), lv_dup_time(layout, from));
  return hit;
}

LvHit *lv_describe_rate(const LvLayout *layout, uint64_t count, LvTime from, LvTime to) {
  g_autofree char *number = lv_format_count(count);
  char *title = g_strdup_printf(ngettext("%s message sent", "%s messages sent", count), number);
  LvHit *hit = lv_hit_new(LV_HIT_RATE, title, LV_NONE, from, to);
  lv_hit_add_span(hit, layout);
  const double rate = (double)count / lv_trace_seconds(layout->trace, MAX(to - from, 1));
  lv_hit_add(hit, _("Per second"), g_strdup_printf(rate < 1000 ? "%.3g" : "%'.0f", rate));
  return hit;
}
