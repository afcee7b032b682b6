#include "render/charts/call-tree-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/call-tree.h"
#include "analysis/names.h"
#include "render/charts/plots.h"
#include "render/text.h"

#define MAX_LANE 56.0
#define LABELLED_LANE 16.0
#define MIN_LANE 2.0
#define LABELLED_SHARE 0.6 /* of the height, where not all lanes can have labels */
#define MIN_BOX_WIDTH 1.0
#define MIN_LABELLED_WIDTH 16.0
#define MIN_STEP_WIDTH 50.0
#define RULE_OPACITY 0.5

/* What a spot's `item` is. */
enum {
  PLOT_CALL,   /* a row */
  PLOT_NARROW, /* the first row of those siblings that are too narrow to draw */
  PLOT_CALLERS,
};

/* One for each row. Lengths are shares of the graph's width. */
typedef struct {
  double begin;
  double width;
  double rest;     /* with all later siblings */
  uint32_t level;  /* from 0 */
  uint32_t parent; /* or LV_NONE */
  uint32_t end;    /* the row after all below it */
} Box;

typedef struct {
  LvChart chart;
  Box *boxes;
  uint32_t first; /* the rows that are drawn: those of one state type */
  uint32_t end;
  double seconds; /* of the whole width */
  LvId callers;   /* the path above the root; empty without one */
} Flames;

static LvId path_of(const Flames *flames, uint32_t row) {
  return lv_table_origin(flames->chart.table, row).path;
}

static void link_boxes(Flames *flames) {
  const LvTable *table = flames->chart.table;
  const LvPath *paths = table->trace->paths;
  const LvPath *top = &paths[path_of(flames, 0)];
  Box *boxes = flames->boxes;
  flames->callers = top->parent;
  for (uint32_t row = 0; row < table->n_rows; row++) {
    const uint32_t level = paths[path_of(flames, row)].depth - top->depth;
    uint32_t parent = row > 0 ? row - 1 : LV_NONE;
    for (; parent != LV_NONE && boxes[parent].level >= level; parent = boxes[parent].parent)
      boxes[parent].end = row;
    boxes[row] = (Box){.level = level, .parent = parent, .end = table->n_rows};
  }
}

static LvId type_name_of(const Flames *flames, uint32_t row) {
  const LvTrace *trace = flames->chart.table->trace;
  return trace->types[trace->values[trace->paths[path_of(flames, row)].value].type].name;
}

/* Each state type divides the same time, so they cannot lie side by side. The deepest is drawn. */
static void choose_type(Flames *flames) {
  LvTable *table = flames->chart.table;
  uint32_t deepest = 0;
  for (uint32_t row = 1; row < table->n_rows; row++)
    deepest = flames->boxes[row].level > flames->boxes[deepest].level ? row : deepest;
  const LvId name = type_name_of(flames, deepest);
  while (type_name_of(flames, flames->first) != name)
    flames->first = flames->boxes[flames->first].end;
  flames->end = flames->first;
  while (flames->end < table->n_rows && type_name_of(flames, flames->end) == name)
    flames->end = flames->boxes[flames->end].end;
  g_autofree char *shown = lv_name_dup_printable(lv_trace_string(table->trace, name));
  if (flames->end - flames->first < table->n_rows)
    lv_table_add_note(table, _("The chart shows only the state type “%s”."), shown);
}

/* Or the number of rows. */
static uint32_t next_sibling(const Flames *flames, uint32_t row) {
  const uint32_t n_rows = flames->chart.table->n_rows;
  const Box *box = &flames->boxes[row];
  return box->end < flames->end && flames->boxes[box->end].level == box->level ? box->end : n_rows;
}

static void place_boxes(Flames *flames) {
  const LvTable *table = flames->chart.table;
  const unsigned inclusive = lv_table_column(table, "inclusive");
  Box *boxes = flames->boxes;
  for (uint32_t row = flames->first; row < flames->end; row = boxes[row].end)
    flames->seconds += lv_table_quantity(table, row, inclusive).amount;
  for (uint32_t row = flames->end; flames->seconds > 0 && row-- > flames->first;) {
    const uint32_t next = next_sibling(flames, row);
    boxes[row].width = lv_table_quantity(table, row, inclusive).amount / flames->seconds;
    boxes[row].rest = boxes[row].width + (next < table->n_rows ? boxes[next].rest : 0);
  }
  for (uint32_t row = flames->first; row < flames->end; row++) {
    const uint32_t next = next_sibling(flames, row);
    if (row + 1 < boxes[row].end)
      boxes[row + 1].begin = boxes[row].begin;
    if (next < table->n_rows)
      boxes[next].begin = boxes[row].begin + boxes[row].width;
  }
}

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  Flames *flames = (Flames *)chart;
  chart->table = lv_calltree_analysis.run(request, error);
  if (chart->table == NULL || chart->table->n_rows == 0)
    return chart->table != NULL;
  flames->boxes = g_new0(Box, chart->table->n_rows);
  link_boxes(flames);
  choose_type(flames);
  place_boxes(flames);
  return true;
}

static void clear(LvChart *chart) {
  g_free(((Flames *)chart)->boxes);
}

/* Drawing */

/* The rows that get a box. Of siblings that are too narrow, the first stands for all. */
static GArray *list_boxes(const Flames *flames, double least_width) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (uint32_t row = flames->first; row < flames->end;) {
    const Box *box = &flames->boxes[row];
    if (box->rest >= least_width / 4)
      g_array_append_val(rows, row);
    if (box->width >= least_width)
      row++;
    else
      row = box->parent != LV_NONE ? flames->boxes[box->parent].end : flames->end;
  }
  return rows;
}

/* The first lanes are high enough for labels. Where not all can be, the later ones are thin. */
typedef struct {
  LvRect area;
  uint32_t n_high;
  double high;
  double thin;
  uint32_t n_shown;
} Lanes;

static Lanes fit_lanes(LvRect area, uint32_t n_levels) {
  if (n_levels * LABELLED_LANE <= area.height)
    return (Lanes){area, n_levels, floor(MIN(area.height / MAX(n_levels, 1), MAX_LANE)), 0,
                   n_levels};
  const uint32_t n_high = (uint32_t)(MAX(area.height, 0) * LABELLED_SHARE / LABELLED_LANE);
  const double room = MAX(area.height, 0) - n_high * LABELLED_LANE;
  const uint32_t n_thin = MIN(n_levels - n_high, (uint32_t)(room / MIN_LANE));
  return (Lanes){area, n_high, LABELLED_LANE, room / MAX(n_thin, 1), n_high + n_thin};
}

static LvRect place_in_lane(const Lanes *lanes, uint32_t level, double begin, double width) {
  const uint32_t n_high = MIN(level, lanes->n_high);
  return (LvRect){lanes->area.x + begin * lanes->area.width,
                  lanes->area.y + n_high * lanes->high + (level - n_high) * lanes->thin,
                  width * lanes->area.width, level < lanes->n_high ? lanes->high : lanes->thin};
}

/* Leaves a hairline towards its neighbours, which often have its colour. */
static void draw_box(LvSpot spot, LvColor color, const char *label, const LvChartSheet *sheet,
                     cairo_t *cr) {
  LvRect box = spot.area;
  box.width -= MIN(1, box.width / 4);
  box.height -= box.height > 2 * MIN_LANE ? 1 : 0;
  lv_plot_box(box, color, label, sheet, cr);
  lv_spots_add(sheet->spots, spot);
}

typedef struct {
  uint32_t swatch;
  double width; /* of its boxes, less their callees' */
} Use;

/* The colours in use, with the one that has the most time of its own first. */
typedef struct {
  LvPlotKey *keys;
  uint32_t n_keys;
  uint32_t *key_of_swatch; /* 1 + its index, or 0 */
} Keys;

static int compare_uses(const void *first, const void *second) {
  const Use *a = first;
  const Use *b = second;
  return (a->width < b->width) - (a->width > b->width);
}

static Keys list_keys(const Flames *flames, const GArray *rows, double least_width,
                      const LvChartSheet *sheet) {
  const LvPalette *palette = sheet->palette;
  uint32_t *places = g_new0(uint32_t, palette->n_swatches);
  g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(Use));
  for (guint i = 0; i < rows->len; i++) {
    const uint32_t row = g_array_index(rows, uint32_t, i);
    const Box *box = &flames->boxes[row];
    const uint32_t swatch = palette->swatch_of_path[path_of(flames, row)];
    if (box->width < least_width)
      continue;
    if (places[swatch] == 0)
      places[swatch] = g_array_append_vals(uses, &(Use){swatch, 0}, 1)->len;
    g_array_index(uses, Use, places[swatch] - 1).width +=
        box->width - (row + 1 < box->end ? box[1].rest : 0);
  }
  g_array_sort(uses, compare_uses); /* it is stable, so ties keep the order of the tree */
  const Keys keys = {g_new(LvPlotKey, uses->len), uses->len, places};
  for (uint32_t i = 0; i < keys.n_keys; i++) {
    const uint32_t swatch = g_array_index(uses, Use, i).swatch;
    const char *name = palette->swatches[swatch].name;
    keys.keys[i] =
        (LvPlotKey){name ? lv_name_dup_display(name) : NULL, palette->swatches[swatch].color};
    places[swatch] = i + 1;
  }
  lv_plot_keys_suit_sheet(keys.keys, keys.n_keys, sheet);
  return keys;
}

static void keys_clear(Keys *keys) {
  for (uint32_t i = 0; i < keys->n_keys; i++)
    g_free((char *)keys->keys[i].name);
  g_free(keys->keys);
  g_free(keys->key_of_swatch);
}

static char *dup_name(const Flames *flames, LvId path) {
  const LvTrace *trace = flames->chart.table->trace;
  return lv_name_dup_display(lv_trace_string(trace, trace->values[trace->paths[path].value].name));
}

static char *dup_seconds(double seconds) {
  return lv_quantity_dup_display((LvQuantity){seconds, LV_CELL_DURATION});
}

static char *label_step(uint32_t index, const void *n_steps) {
  return g_strdup_printf("%u%%", 100 * index / *(const uint32_t *)n_steps);
}

static void draw_axis(const Flames *flames, const LvChartSheet *sheet, LvRect *area, cairo_t *cr) {
  const uint32_t n_steps = area->width >= 10 * MIN_STEP_WIDTH ? 10 : 4;
  g_autofree char *total = dup_seconds(flames->seconds);
  g_autofree char *title = g_strdup_printf(_("Share of %s, summed over the rows"), total);
  const LvPlotSteps steps = {
      .title = title, .n = n_steps, .label = label_step, .data = &n_steps, .labels_edges = true};
  lv_plot_steps(NULL, &steps, sheet, area, cr);
  for (uint32_t i = 0; i <= n_steps && area->height > 0; i++)
    cairo_rectangle(cr, round(area->x + (area->width - 1) * i / n_steps), area->y, 1, area->height);
  lv_color_set_source(cr, sheet->inks->rule, RULE_OPACITY);
  cairo_fill(cr);
}

static void write_line(const char *line, LvRect place, const LvChartSheet *sheet, cairo_t *cr) {
  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE);
  lv_text_set(text, line, place.width);
  lv_color_set_source(cr, sheet->inks->dim_text, 1);
  lv_text_draw(text, cr, place.x, place.y + place.height / 2);
}

/* The nearest callers of the root, as a line above it. */
static void draw_callers(const Flames *flames, const LvChartSheet *sheet, LvRect *area,
                         cairo_t *cr) {
  const LvPath *paths = flames->chart.table->trace->paths;
  g_autoptr(GString) line = g_string_new(NULL);
  LvId path = flames->callers;
  for (; path != LV_EMPTY_PATH && (double)line->len < area->width / 8; path = paths[path].parent) {
    g_autofree char *name = dup_name(flames, path);
    g_string_prepend(g_string_prepend(line, " / "), name);
  }
  g_string_prepend(line, path != LV_EMPTY_PATH ? "… / " : "");
  const LvSpot spot = {PLOT_CALLERS, 0, LV_NONE, {area->x, area->y, area->width, LABELLED_LANE}};
  write_line(line->str, spot.area, sheet, cr);
  lv_spots_add(sheet->spots, spot);
  area->y += LABELLED_LANE;
  area->height -= LABELLED_LANE;
}

/* Says so if some levels find no room. */
static Lanes make_lanes(const Flames *flames, const GArray *rows, LvRect area,
                        const LvChartSheet *sheet, cairo_t *cr) {
  uint32_t n_levels = 0;
  for (guint i = 0; i < rows->len; i++)
    n_levels = MAX(n_levels, flames->boxes[g_array_index(rows, uint32_t, i)].level + 1);
  if (fit_lanes(area, n_levels).n_shown == n_levels)
    return fit_lanes(area, n_levels);
  area.height -= LABELLED_LANE;
  const Lanes lanes = fit_lanes(area, n_levels);
  const uint32_t n_left = n_levels - lanes.n_shown;
  g_autofree char *count = lv_format_count(n_left);
  g_autofree char *line =
      g_strdup_printf(ngettext("%s deeper level", "%s deeper levels", n_left), count);
  write_line(line, (LvRect){area.x, area.y + area.height, area.width, LABELLED_LANE}, sheet, cr);
  return lanes;
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const Flames *flames = (const Flames *)chart;
  LvRect area = lv_plot_area(sheet);
  const double least_width = MIN_BOX_WIDTH / MAX(area.width, 1);
  g_autoptr(GArray) rows = list_boxes(flames, least_width);
  Keys keys = list_keys(flames, rows, least_width, sheet);
  lv_plot_legend(keys.keys, keys.n_keys, sheet, &area, cr);
  if (flames->callers != LV_EMPTY_PATH)
    draw_callers(flames, sheet, &area, cr);
  draw_axis(flames, sheet, &area, cr);
  const Lanes lanes = make_lanes(flames, rows, area, sheet, cr);
  for (guint i = 0; i < rows->len; i++) {
    const uint32_t row = g_array_index(rows, uint32_t, i);
    const Box *box = &flames->boxes[row];
    if (box->level >= lanes.n_shown)
      continue;
    if (box->width < least_width) {
      const LvRect place = place_in_lane(&lanes, box->level, box->begin, box->rest);
      draw_box((LvSpot){PLOT_NARROW, row, LV_NONE, place}, sheet->inks->dim_text, NULL, sheet, cr);
      continue;
    }
    const LvRect place = place_in_lane(&lanes, box->level, box->begin, box->width);
    const LvId path = path_of(flames, row);
    const bool has_label = box->level < lanes.n_high && place.width >= MIN_LABELLED_WIDTH;
    g_autofree char *label = has_label ? dup_name(flames, path) : NULL;
    const uint32_t key = keys.key_of_swatch[sheet->palette->swatch_of_path[path]] - 1;
    draw_box((LvSpot){PLOT_CALL, row, LV_NONE, place}, keys.keys[key].color, label, sheet, cr);
  }
  keys_clear(&keys);
}

/* Pointing */

static char *dup_root_option(const Flames *flames, LvId path) {
  g_autofree char *text = lv_trace_dup_call_path(flames->chart.table->trace, path);
  return g_strconcat(lv_calltree_root.name, "=", text, NULL);
}

static char *dup_narrow_text(const Flames *flames, uint32_t first) {
  uint32_t n_paths = 0;
  for (uint32_t row = first; row < flames->chart.table->n_rows; row = next_sibling(flames, row))
    n_paths++;
  g_autofree char *count = lv_format_count(n_paths);
  GString *text = g_string_new(NULL);
  g_string_printf(text, ngettext("%s short call path", "%s short call paths", n_paths), count);
  lv_chart_add_quantity(
      text, _("Inclusive"),
      (LvQuantity){flames->boxes[first].rest * flames->seconds, LV_CELL_DURATION});
  return g_string_free(text, FALSE);
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const Flames *flames = (const Flames *)chart;
  if (last.plot == PLOT_NARROW) {
    hit->text = dup_narrow_text(flames, last.item);
    return;
  }
  if (last.plot == PLOT_CALLERS) {
    hit->text = g_strdup(_("Double-click to show all calls"));
    hit->option = dup_root_option(flames, LV_EMPTY_PATH);
    return;
  }
  lv_chart_explain_row(chart, last.item, hit);
  /* The path of a deep call would fill the screen, and the graph shows it. */
  g_autofree char *name = dup_name(flames, hit->origin.path);
  g_autofree char *text = hit->text;
  hit->text = g_strconcat(name, strchr(text, '\n'), NULL);
  const char *root = lv_option_text(&lv_calltree_root, (LvOptionValues)chart->options);
  const bool is_root = root != NULL && *root != '\0' && flames->boxes[last.item].level == 0;
  hit->option = dup_root_option(flames, is_root ? flames->callers : hit->origin.path);
}

const LvChartKind lv_calltree_chart = {
    .name = "calltree",
    .title = N_("Call Tree"),
    .options = (const LvOption *const[]){&lv_calltree_root, NULL},
    .size = sizeof(Flames),
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
