#include "render/tree.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "render/layout-private.h"
#include "render/text.h"

#define MARGIN 8.0
#define PADDING 10.0
#define TRIANGLE_ROOM 14.0
#define MIN_LABEL_WIDTH 16.0
#define READABLE_WIDTH 130.0
#define MAX_CHAIN_NAMES 3

/* Of a level's labels, only those that set a record for length, or nearly, are measured. */
#define MAX_MEASURED 24

static void prepend_name(GString *label, const LvTrace *trace, LvId name, const char *separator) {
  g_autofree char *printable = lv_name_dup_printable(lv_trace_string(trace, name));
  if (label->len > 0)
    g_string_prepend(label, separator);
  g_string_prepend(label, printable);
}

static char *dup_label(const LvTrace *trace, const LvBranch *branch) {
  GString *label = g_string_new(NULL);
  if (branch->type != LV_NONE)
    prepend_name(label, trace, trace->types[branch->type].name, "");
  LvId id = branch->container;
  for (int i = 0; branch->top != LV_NONE && i < MAX_CHAIN_NAMES; i++) {
    /* "node-3.cpu-0" says all that "node-3 / node-3.cpu-0" does. */
    if (i == 0 || !g_str_has_prefix(label->str, lv_trace_string(trace, trace->containers[id].name)))
      prepend_name(label, trace, trace->containers[id].name, i == 0 ? " · " : " / ");
    if (id == branch->top)
      break;
    id = trace->containers[id].parent;
  }
  if (label->len == 0 && branch->container == LV_ROOT)
    g_string_append(label, _("All"));
  return g_string_free(label, FALSE);
}

static size_t label_length(const LvTrace *trace, const LvBranch *branch) {
  size_t length = 0;
  if (branch->type != LV_NONE)
    length += strlen(lv_trace_string(trace, trace->types[branch->type].name));
  if (branch->top != LV_NONE)
    length += strlen(lv_trace_string(trace, trace->containers[branch->container].name));
  if (branch->top != LV_NONE && branch->top != branch->container)
    length += strlen(lv_trace_string(trace, trace->containers[branch->top].name));
  return length + (branch->fold != LV_NONE ? 2 : 0);
}

static double indent_of(const LvBranch *branch) {
  return branch->fold != LV_NONE ? TRIANGLE_ROOM : 0;
}

static double measure_level(const LvRows *rows, const LvTrace *trace, uint32_t level, bool groups,
                            PangoLayout *text) {
  const LvBranch *first = &rows->branches[rows->level_starts[level]];
  const LvBranch *end = &rows->branches[rows->level_starts[level + 1]];
  size_t longest = 0;
  for (const LvBranch *branch = first; branch < end; branch++)
    if (branch->has_children == groups)
      longest = MAX(longest, label_length(trace, branch));

  double width = 0;
  int n_measured = 0;
  for (const LvBranch *branch = first; branch < end; branch++) {
    const size_t slack = n_measured < MAX_MEASURED / 2 ? 2 : 0;
    if (branch->has_children != groups || label_length(trace, branch) + slack < longest)
      continue;
    g_autofree char *label = dup_label(trace, branch);
    width = fmax(width, lv_text_set(text, label, -1) + indent_of(branch) + PADDING + 2);
    if (++n_measured == MAX_MEASURED)
      break;
  }
  return width;
}

LvTreeWidths lv_tree_measure(const LvRows *rows, const LvTrace *trace) {
  LvTreeWidths widths = {.n_levels = MIN(rows->n_levels, LV_TREE_MAX_COLUMNS)};
  g_autoptr(PangoLayout) text = lv_text_new(LV_TEXT_SIZE);
  for (uint32_t level = 0; level < widths.n_levels; level++) {
    widths.groups[level] = measure_level(rows, trace, level, true, text);
    widths.leaves[level] = measure_level(rows, trace, level, false, text);
  }
  return widths;
}

static LvTreeColumns place_within(const LvTreeWidths *widths, uint32_t n_levels, double max_label) {
  LvTreeColumns tree = {{MARGIN}, MARGIN, n_levels};
  for (uint32_t level = 0; level < n_levels; level++) {
    const double left = tree.lefts[level];
    tree.lefts[level + 1] = left + ceil(fmin(widths->groups[level], max_label));
    /* Leaves name the rows, so they give way last. */
    tree.width = fmax(tree.width, left + ceil(fmin(widths->leaves[level], 1.5 * max_label)));
  }
  tree.width = fmax(tree.width, tree.lefts[n_levels]);
  return tree;
}

LvTreeColumns lv_tree_place_columns(const LvTreeWidths *widths, double max_width, bool is_crowded) {
  uint32_t n_levels = widths->n_levels;
  while (is_crowded && n_levels > 1 &&
         place_within(widths, n_levels, READABLE_WIDTH).width > max_width)
    n_levels--;
  int max_label = (int)max_width;
  while (place_within(widths, n_levels, max_label).width > max_width && max_label > 0)
    max_label = max_label * 15 / 16;
  return place_within(widths, n_levels, max_label);
}

static void draw_triangle(cairo_t *cr, double x, double y, bool is_open) {
  cairo_save(cr);
  cairo_translate(cr, x + 4, round(y));
  if (is_open)
    cairo_rotate(cr, G_PI_2);
  cairo_move_to(cr, -2, -4);
  cairo_line_to(cr, 3, 0);
  cairo_line_to(cr, -2, 4);
  cairo_fill(cr);
  cairo_restore(cr);
}

typedef struct {
  const LvLayout *layout;
  cairo_t *cr;
  PangoLayout *text;
  double line_height;
  double free_from[LV_TREE_MAX_COLUMNS]; /* the y under each column's last label */
} Pen;

static void draw_branch(const Pen *pen, const LvBranch *branch, double y, double bottom) {
  const LvLayout *layout = pen->layout;
  cairo_t *cr = pen->cr;
  const double left = layout->tree.lefts[branch->level];
  const double right =
      branch->has_children ? layout->tree.lefts[branch->level + 1] : layout->plot.x;
  if (branch->fold != LV_NONE) {
    lv_color_set_source(cr, layout->inks->dim_text, 1);
    draw_triangle(cr, left, y, branch->has_children);
  }
  if (branch->has_children && bottom > y + pen->line_height) {
    lv_color_set_source(cr, layout->inks->rule, 1);
    cairo_rectangle(cr, left + 4, round(y + 7), 1, round(bottom) - round(y + 7) - 1);
    cairo_fill(cr);
  }
  const double room = right - left - indent_of(branch) - PADDING / 2;
  if (room < MIN_LABEL_WIDTH)
    return;
  g_autofree char *label = dup_label(layout->trace, branch);
  lv_text_set(pen->text, label, room);
  const bool is_dim = branch->has_children || branch->top == LV_NONE;
  lv_color_set_source(cr, is_dim ? layout->inks->dim_text : layout->inks->text, 1);
  lv_text_draw(pen->text, cr, left + indent_of(branch), y);
}

/* Labels every 1, 2, 4, 5, 8, 10… rows, so that numbered names come in round steps. */
static uint32_t label_stride(double rows_per_label) {
  static const uint32_t steps[] = {1, 2, 4, 5, 8};
  for (uint32_t decade = 1;; decade *= 10)
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
      if (steps[i] * decade >= rows_per_label || decade > UINT32_MAX / 100)
        return steps[i] * decade;
}

/* A group's label stays in sight as long as its rows do. */
static void try_branch(Pen *pen, const LvBranch *branch) {
  const LvLayout *layout = pen->layout;
  const double half_line = pen->line_height / 2;
  const LvRect first = lv_layout_row_rect(layout, branch->first_row);
  const LvRect last = lv_layout_row_rect(layout, branch->first_row + branch->n_rows - 1);
  const double bottom = last.y + last.height;
  double y = first.y + first.height / 2;
  if (branch->has_children)
    y = fmin(fmax(y, fmax(first.y, layout->plot.y) + half_line), fmax(y, bottom - half_line));
  if (y < layout->plot.y || y + half_line - 2 > layout->height)
    return;

  const uint32_t end_column = branch->has_children ? branch->level + 1 : LV_TREE_MAX_COLUMNS;
  for (uint32_t column = branch->level; column < end_column; column++)
    if (y - half_line < pen->free_from[column] - 0.01)
      return;
  for (uint32_t column = branch->level; column < end_column; column++)
    pen->free_from[column] = y + half_line;
  draw_branch(pen, branch, y, fmin(bottom, layout->plot.y + layout->plot.height));
}

/* A group that is too thin for a label is labelled as sparsely as single rows are. */
static bool is_due(const LvBranch *branch, uint32_t row, uint32_t stride) {
  return branch->n_rows >= stride || row % stride == 0;
}

void lv_tree_draw(const LvLayout *layout, cairo_t *cr) {
  const LvRows *rows = layout->rows;
  const double pitch = layout->pitch / layout->scale;
  const bool labels_all = pitch >= LV_MIN_TEXT_SIZE;
  const double size =
      labels_all ? CLAMP(floor(pitch) - 1, LV_MIN_TEXT_SIZE, LV_TEXT_SIZE) : LV_SMALL_TEXT_SIZE;
  g_autoptr(PangoLayout) text = lv_text_new(size);
  Pen pen = {layout, cr, text, labels_all ? fmin(size + 1, pitch) : size + 4, {0}};
  const uint32_t stride = label_stride(pen.line_height / pitch);

  const uint32_t n_levels = layout->tree.n_levels;
  const LvBranch *next[LV_TREE_MAX_COLUMNS];
  for (uint32_t level = 0; level < n_levels; level++)
    next[level] = lv_rows_find_branch(rows, level, layout->first_row);
  for (uint32_t row = layout->first_row; row < layout->end_row; row++) {
    for (uint32_t level = 0; level < n_levels; level++) {
      const LvBranch *branch = next[level];
      if (branch == &rows->branches[rows->level_starts[level + 1]] || branch->first_row > row)
        continue;
      const bool due = is_due(branch, row, stride);
      if (due)
        try_branch(&pen, branch);
      if (due || row + 1 == branch->first_row + branch->n_rows)
        next[level]++;
    }
  }
}

const LvBranch *lv_tree_branch_at(const LvLayout *layout, double x, double y) {
  const LvRows *rows = layout->rows;
  const uint32_t row = lv_layout_row_at(layout, y);
  const LvBranch *found = NULL;
  if (row == LV_NONE || x >= layout->plot.x)
    return NULL;
  for (uint32_t level = 0; level < layout->tree.n_levels; level++) {
    const LvBranch *branch = lv_rows_find_branch(rows, level, row);
    if (branch == &rows->branches[rows->level_starts[level + 1]] || branch->first_row > row ||
        (found && x < layout->tree.lefts[level]))
      break;
    found = branch;
  }
  return found;
}
