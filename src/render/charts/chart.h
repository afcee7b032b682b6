/* A chart is the picture of an analysis. A kind describes itself once, here: its page in the window
 * and its `render --view` come from that. To add one, define an LvChartKind and list it in kinds.c.
 * A chart never changes, so any thread may draw it. */
#pragma once

#include "analysis/analysis.h"
#include "render/charts/sheet.h"

#define LV_MAX_IDLE_OPTIONS 7

typedef struct LvChartKind LvChartKind;

/* A kind that needs more than the table embeds this at the start of its own struct. */
typedef struct {
  const LvChartKind *kind;
  LvTable *table; /* what the page lists and exports */
  GStrv options;  /* the LvOptionValues that it was made with */

  /* For the window. `compute` may change these. */
  LvTime from; /* the range that it is about */
  LvTime to;
  const LvOption *idle[LV_MAX_IDLE_OPTIONS + 1]; /* see lv_chart_set_idle; ends with NULL */
  GStrv names; /* those that its LV_OPTION_NAME can take, or NULL */
} LvChart;

/* What lies under the pointer. */
typedef struct {
  char *text;         /* printable lines for a tooltip, the first a heading */
  LvRowOrigin origin; /* where a click leads in the timeline */
  char *option;       /* "name=text" that a double click sets, to go in or out; or NULL */
} LvChartHit;

struct LvChartKind {
  const char *name;     /* as in --view */
  const char *title;    /* of its page; marked with N_ */
  LvOptionList options; /* those of its analysis that it takes, and its own */
  size_t size;          /* of its struct */
  bool takes_others;
  bool corrects_clocks; /* as in LvAnalysis */
  bool depends_on_size; /* it must be computed again for another size */

  /* Sets `table`, and its own members. `width` and `height` are those that it will be drawn at. */
  bool (*compute)(LvChart *chart, const LvRequest *request, double width, double height,
                  GError **error);
  void (*clear)(LvChart *chart); /* optional; also after a failed `compute` */

  /* On the painted background. It reads no records. Never called for a table without rows. */
  void (*draw)(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr);

  /* `last` differs from `first` only for a drag within one plot. `hit` comes empty. */
  void (*explain)(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit);
};

/* In the order of the window's pages; ends with NULL. */
extern const LvChartKind *const lv_chart_kinds[];

/* Or NULL. */
const LvChartKind *lv_chart_kind_find(const char *name);

LvChart *lv_chart_new(const LvChartKind *kind, const LvRequest *request, double width,
                      double height, GError **error);
LvChart *lv_chart_ref(LvChart *chart);
void lv_chart_unref(LvChart *chart);

/* For `compute`: whether `option` has no effect with this trace and these other options, so that
 * the window leaves its control out. Call it at most once for each. */
void lv_chart_set_idle(LvChart *chart, const LvOption *option, bool is_idle);

/* For `compute`: the value that it chose for an option, so that the control can tell. */
void lv_chart_set_chosen(LvChart *chart, const LvOption *option, const char *text);

/* With its background. A chart without rows shows its table's notes. */
void lv_chart_draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr);

LvChartHit lv_chart_explain(const LvChart *chart, LvSpot first, LvSpot last);

/* For `explain`: a line of "title: value", in which an empty value is no data. */
void lv_chart_add_line(GString *text, const char *title, const char *value);
void lv_chart_add_quantity(GString *text, const char *title, LvQuantity quantity);

/* A cell by the id of its column. */
static inline double lv_chart_amount(const LvTable *table, size_t row, const char *column) {
  return lv_table_quantity(table, row, lv_table_column(table, column)).amount;
}

static inline char *lv_chart_dup_cell(const LvTable *table, size_t row, const char *column) {
  return lv_table_dup_display(table, row, lv_table_column(table, column));
}

/* Fills `hit` from a row of the chart's table: each column's title and value, and its origin. */
void lv_chart_explain_row(const LvChart *chart, size_t row, LvChartHit *hit);

void lv_chart_hit_clear(LvChartHit *hit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvChart, lv_chart_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvChartHit, lv_chart_hit_clear)
