#include "render/ruler.h"

#include <langinfo.h>
#include <math.h>

#include "analysis/units.h"
#include "render/annotations.h"
#include "render/layout-private.h"
#include "render/text.h"

#define MIN_MAJOR_SPACING 84.0
#define MIN_PAPER_SPACING 48.0
#define LABEL_GAP 12.0

/* More steps from zero than this make labels that differ only in their last digits. */
#define MAX_PLAIN_STEPS 100000

/* Round times need not be whole ticks of the trace's clock, so the ruler counts femtoseconds. */
typedef LvTickSum Femtoseconds;
#define PER_SECOND INT64_C(1000000000000000)

typedef struct {
  Femtoseconds major;
  int n_minors; /* steps to a major one */
} Step;

static Step choose_step(double least) {
  static const Step steps[] = {{10, 5}, {20, 4}, {50, 5}};
  for (Femtoseconds decade = 10;; decade *= 10)
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
      if ((double)(steps[i].major * decade) >= least)
        return (Step){steps[i].major * decade, steps[i].n_minors};
}

static Femtoseconds magnitude(Femtoseconds time) {
  return time < 0 ? -time : time;
}

/* In the unit that suits `largest`, with the decimals that `step` needs. */
static char *dup_label(const char *sign, Femtoseconds time, Femtoseconds largest,
                       Femtoseconds step) {
  static const char *const symbols[] = {"s", "ms", "µs", "ns", "ps"};
  size_t index = 0;
  int64_t unit = PER_SECOND;
  for (; index + 1 < G_N_ELEMENTS(symbols) && largest < unit; index++)
    unit /= 1000;
  int decimals = 0;
  for (int64_t digit = unit; step % digit != 0; digit /= 10)
    decimals++;
  char number[LV_DECIMAL_SIZE];
  *lv_write_decimal(number, time, unit, decimals) = '\0';
  GString *label = g_string_new(sign);
  g_string_append_printf(label, "%s %s", number, symbols[index]);
  g_string_replace(label, ".", nl_langinfo(RADIXCHAR), 1);
  return g_string_free(label, FALSE);
}

static void clear_tick(void *data) {
  g_free(((LvTick *)data)->label);
}

/* Centres each label on its tick, within the axis, and drops those that find no room. */
static void place_labels(GArray *ticks, double width) {
  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE);
  double free_from = 0;
  for (guint i = 0; i < ticks->len; i++) {
    LvTick *tick = &g_array_index(ticks, LvTick, i);
    if (!tick->label)
      continue;
    tick->label_width = lv_text_set(text, tick->label, -1);
    tick->label_x = fmax(0, fmin(tick->x - tick->label_width / 2, width - tick->label_width));
    if (tick->label_x < free_from)
      g_clear_pointer(&tick->label, g_free);
    else
      free_from = tick->label_x + tick->label_width + LABEL_GAP;
  }
}

static GArray *list_ticks(const LvTrace *trace, LvTime from, LvTime to, double width,
                          double spacing) {
  const int64_t rate = trace->info.ticks_per_second;
  const Femtoseconds first = (Femtoseconds)from * PER_SECOND / rate;
  const Femtoseconds last = MAX((Femtoseconds)to * PER_SECOND / rate, first + 1);
  const double per_pixel = (double)(last - first) / width;
  const Step step = choose_step(fmax(per_pixel * spacing, (double)PER_SECOND / rate));
  const Femtoseconds minor = step.major / step.n_minors;
  const Femtoseconds largest = MAX(MAX(magnitude(first), magnitude(last)), step.major);
  const bool is_relative = largest / step.major > MAX_PLAIN_STEPS;

  GArray *ticks = g_array_new(FALSE, FALSE, sizeof(LvTick));
  g_array_set_clear_func(ticks, clear_tick);
  Femtoseconds base = 0;
  bool has_base = false;
  for (Femtoseconds time = first / minor * minor; time <= last; time += minor) {
    if (time < first)
      continue;
    LvTick tick = {.x = (double)(time - first) / per_pixel, .is_major = time % step.major == 0};
    if (tick.is_major && has_base) {
      tick.label = dup_label("+", time - base, last - first, step.major);
    } else if (tick.is_major) {
      tick.label = dup_label("", time, largest, step.major);
      base = time;
      has_base = is_relative;
    }
    g_array_append_val(ticks, tick);
  }
  place_labels(ticks, width);
  return ticks;
}

GArray *lv_ruler_ticks(const LvTrace *trace, LvTime from, LvTime to, double width) {
  return list_ticks(trace, from, to, width, MIN_MAJOR_SPACING);
}

static bool labels_all(const GArray *ticks) {
  for (guint i = 0; i < ticks->len; i++) {
    const LvTick *tick = &g_array_index(ticks, LvTick, i);
    if (tick->is_major && !tick->label)
      return false;
  }
  return true;
}

GArray *lv_ruler_close_ticks(const LvTrace *trace, LvTime from, LvTime to, double width) {
  g_autoptr(GArray) close =
      list_ticks(trace, from, to, width, CLAMP(width / 10, MIN_PAPER_SPACING, MIN_MAJOR_SPACING));
  return labels_all(close) ? g_steal_pointer(&close) : lv_ruler_ticks(trace, from, to, width);
}

static GArray *choose_ticks(const LvLayout *layout) {
  const LvView *view = layout->view;
  const double width = layout->plot.width;
  const LvTime from = view->from - view->compared.origin;
  const LvTime to = view->to - view->compared.origin;
  return layout->is_paper ? lv_ruler_close_ticks(layout->trace, from, to, width)
                          : lv_ruler_ticks(layout->trace, from, to, width);
}

void lv_ruler_draw(const LvLayout *layout, const GArray *tags, cairo_t *cr) {
  const LvRect *plot = &layout->plot;
  g_autoptr(GArray) ticks = choose_ticks(layout);
  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE);
  const double base = LV_RULER_HEIGHT - 3;
  lv_color_fill(cr, (LvRect){plot->x, base, plot->width, 1}, layout->inks->rule, 1);
  for (guint i = 0; i < ticks->len; i++) {
    const LvTick *tick = &g_array_index(ticks, LvTick, i);
    const double length = tick->is_major ? 5 : 3;
    lv_color_set_source(cr, tick->is_major ? layout->inks->dim_text : layout->inks->rule, 1);
    const double x = layout->is_paper ? fmax(tick->x - 0.5, 0) : floor(tick->x);
    cairo_rectangle(cr, plot->x + fmin(x, plot->width - 1), base - length, 1, length);
    cairo_fill(cr);
    const double left = plot->x + tick->label_x;
    if (tick->label && !lv_annotations_cover(tags, left, left + tick->label_width)) {
      lv_text_set(text, tick->label, -1);
      lv_text_draw(text, cr, left, 10);
    }
  }
}
