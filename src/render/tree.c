#include "render/tree.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "render/chain-labels.h"
#include "render/layout-private.h"
#include "render/text.h"

#define MARGIN 8.0
#define PAPER_MARGIN 1.0
#define PADDING 10.0
#define TRIANGLE_ROOM 14.0
#define MIN_LABEL_WIDTH 16.0
#define LEGIBLE_WIDTH 60.0
#define READABLE_WIDTH 130.0
#define FLAME_ROOM 16.0 /* for the button that unfolds a flame chart */
#define TIME_ROOM 54.0  /* for the time that a row is sorted by */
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
  GString *label = g_string_new(branch->type_label);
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
    length += strlen(branch->type_label);
  if (branch->top != LV_NONE)
    length += strlen(lv_trace_string(trace, trace->containers[branch->container].name));
  if (branch->top != LV_NONE && branch->top != branch->container)
    length += strlen(lv_trace_string(trace, trace->containers[branch->top].name));
  return length + (branch->fold != LV_NONE ? 2 : 0);
}

static double indent_of(const LvBranch *branch, bool has_controls) {
  return has_controls && branch->fold != LV_NONE ? TRIANGLE_ROOM : 0;
}

/* What follows a label's text. */
static double suffix_of(const LvRows *rows, const LvBranch *branch, bool has_controls) {
  return (branch->ticks != LV_NOT_TIMED ? TIME_ROOM : 0) +
         (has_controls && !branch->has_children && rows->rows[branch->first_row].has_stacks
              ? FLAME_ROOM
              : 0);
}

static double measure_level(const LvRows *rows, const LvTrace *trace, uint32_t level, bool groups,
                            bool has_controls, PangoLayout *text) {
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
    width = fmax(width, lv_text_set(text, label, -1) + indent_of(branch, has_controls) +
                            suffix_of(rows, branch, has_controls) +
                            (has_controls ? PADDING : PADDING / 2) + 2);
    if (++n_measured == MAX_MEASURED)
      break;
  }
  return width;
}

LvTreeWidths lv_tree_measure(const LvRows *rows, const LvTrace *trace, bool has_controls) {
  LvTreeWidths widths = {.n_levels = MIN(rows->n_levels, LV_TREE_MAX_COLUMNS),
                         .margin = has_controls ? MARGIN : PAPER_MARGIN};
  g_autoptr(PangoLayout) text = lv_text_new(LV_TEXT_SIZE);
  for (uint32_t level = 0; level < widths.n_levels; level++) {
    widths.groups[level] = measure_level(rows, trace, level, true, has_controls, text);
    widths.leaves[level] = measure_level(rows, trace, level, false, has_controls, text);
  }
  return widths;
}

static LvTreeColumns place_within(const LvTreeWidths *widths, uint32_t n_levels, double max_label) {
  LvTreeColumns tree = {{widths->margin}, widths->margin, n_levels};
  for (uint32_t level = 0; level < n_levels; level++) {
    const double left = tree.lefts[level];
    tree.lefts[level + 1] = left + ceil(fmin(widths->groups[level], max_label));
    /* Leaves name the rows, so they give way last. */
    tree.width = fmax(tree.width, left + ceil(fmin(widths->leaves[level], 1.5 * max_label)));
  }
  tree.width = fmax(tree.width, tree.lefts[n_levels]);
  return tree;
}

LvTreeWidths lv_tree_drop_outer_groups(const LvTreeWidths *widths, double max_width) {
  LvTreeWidths kept = *widths;
  for (uint32_t level = 0; level + 2 < kept.n_levels &&
                           place_within(&kept, kept.n_levels, LEGIBLE_WIDTH).width > max_width;
       level++)
    kept.groups[level] = 0;
  return kept;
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
  LvChainLabels chain;                   /* the others give way to these */
} Pen;

/* Three bars, each shorter than the one above. */
static void draw_flame_button(const LvLayout *layout, cairo_t *cr, uint32_t row, double y) {
  const bool is_on = layout->rows->rows[row].is_flame;
  lv_color_set_source(cr, is_on ? layout->inks->text : layout->inks->dim_text, is_on ? 1 : 0.55);
  for (int bar = 0; bar < 3; bar++)
    cairo_rectangle(cr, layout->plot.x - FLAME_ROOM + 2, round(y) - 4 + 3 * bar, 9 - 3 * bar, 2);
  cairo_fill(cr);
}

static void draw_time(const Pen *pen, const LvBranch *branch, double right, double y) {
  g_autofree char *time = lv_format_duration(pen->layout->trace, branch->ticks);
  const double width = lv_text_set(pen->text, time, -1);
  lv_color_set_source(pen->cr, pen->layout->inks->dim_text, 1);
  lv_text_draw(pen->text, pen->cr, right - width, y);
}

/* The most bytes that a label has in common with one of its neighbours, at each end. */
static void count_shared(const LvLayout *layout, const LvBranch *branch, const char *label,
                         size_t *head, size_t *tail) {
  const LvRows *rows = layout->rows;
  const uint32_t index = branch - rows->branches;
  const size_t length = strlen(label);
  for (uint32_t i = MAX(index, rows->level_starts[branch->level] + 1) - 1;
       i <= index + 1 && i < rows->level_starts[branch->level + 1]; i++) {
    g_autofree char *other = dup_label(layout->trace, &rows->branches[i]);
    const size_t other_length = strlen(other);
    if (g_str_equal(other, label))
      continue;
    size_t count = 0;
    while (label[count] == other[count])
      count++;
    *head = MAX(*head, count);
    for (count = 0; count < MIN(length, other_length) &&
                    label[length - 1 - count] == other[other_length - 1 - count];)
      count++;
    *tail = MAX(*tail, count);
  }
}

/* Shortening in the middle could take out all that tells a label from its neighbours. One that
 * begins like them loses its beginning instead, and most of a long end that it shares too. */
static void set_label(const Pen *pen, const LvBranch *branch, double room) {
  g_autofree char *label = dup_label(pen->layout->trace, branch);
  const double width = lv_text_set(pen->text, label, -1);
  if (width <= room)
    return;
  size_t head = 0;
  size_t tail = 0;
  count_shared(pen->layout, branch, label, &head, &tail);
  const size_t length = strlen(label);
  const size_t half_shown = (size_t)(room / width * (double)length / 2);
  const bool begins_alike = head + 2 > half_shown;
  const char *end = begins_alike && tail > half_shown
                        ? g_utf8_find_next_char(label + length - tail + half_shown / 2, NULL)
                        : label + length;
  g_autofree char *kept = g_strdup_printf("%.*s%s", (int)(end - label), label, *end ? "…" : "");
  pango_layout_set_ellipsize(pen->text,
                             begins_alike ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_MIDDLE);
  lv_text_set(pen->text, kept, room);
}

static void draw_branch(const Pen *pen, const LvBranch *branch, double y, double bottom) {
  const LvLayout *layout = pen->layout;
  cairo_t *cr = pen->cr;
  const double left = layout->tree.lefts[branch->level];
  const double right =
      branch->has_children ? layout->tree.lefts[branch->level + 1] : layout->plot.x;
  const bool has_controls = !layout->is_paper;
  const double indent = indent_of(branch, has_controls);
  if (has_controls && branch->fold != LV_NONE) {
    lv_color_set_source(cr, layout->inks->dim_text, 1);
    draw_triangle(cr, left, y, branch->has_children);
  }
  if (branch->has_children && right > left && bottom > y + pen->line_height) {
    const double top = round(y + (has_controls ? 7 : 9)); /* under the triangle, or the text */
    lv_color_fill(cr, (LvRect){left + 4, top, 1, round(bottom) - top - 1}, layout->inks->rule, 1);
  }
  if (has_controls && !branch->has_children && layout->rows->rows[branch->first_row].has_stacks)
    draw_flame_button(layout, cr, branch->first_row, y);
  const double room =
      right - left - indent - suffix_of(layout->rows, branch, has_controls) - PADDING / 2;
  if (room < MIN_LABEL_WIDTH)
    return;
  if (branch->ticks != LV_NOT_TIMED)
    draw_time(pen, branch, left + indent + room + TIME_ROOM, y);
  set_label(pen, branch, room);
  const bool is_dim = branch->has_children || branch->top == LV_NONE || pen->chain.n > 0;
  lv_color_set_source(cr, is_dim ? layout->inks->dim_text : layout->inks->text, 1);
  lv_text_draw(pen->text, cr, left + indent, y);
}

/* Labels every 1, 2, 4, 5, 8, 10… rows, so that numbered names come in round steps. */
static uint32_t label_stride(double rows_per_label) {
  static const uint32_t steps[] = {1, 2, 4, 5, 8};
  for (uint32_t decade = 1;; decade *= 10)
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
      if (steps[i] * decade >= rows_per_label || decade > UINT32_MAX / 100)
        return steps[i] * decade;
}

/* A group's or flame chart's label stays in sight as long as its rows do. */
static void try_branch(Pen *pen, const LvBranch *branch) {
  const LvLayout *layout = pen->layout;
  const double half_line = pen->line_height / 2;
  const double ceiling =
      layout->plot.y + lv_layout_row_ceiling(layout, branch->first_row) / layout->scale;
  const LvRect first = lv_layout_lane_rect(layout, branch->first_row, 1);
  const LvRect last = lv_layout_row_rect(layout, branch->first_row + branch->n_rows - 1);
  const double bottom = last.y + last.height;
  double y = first.y + first.height / 2;
  if (branch->has_children || layout->rows->rows[branch->first_row].is_flame)
    y = fmin(fmax(y, fmax(first.y, ceiling) + half_line), fmax(y, bottom - half_line));
  /* The first row under the pinned ones may be the slowest rank, however thin it is. */
  if (layout->n_fixed > 0 && branch->first_row == layout->n_fixed && layout->scroll == 0)
    y = fmax(y, ceiling + half_line);
  if (y < ceiling || y + half_line - 2 > layout->height || lv_chain_labels_touch(&pen->chain, y))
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

static void draw_rows(Pen *pen, uint32_t first_row, uint32_t end_row, uint32_t stride) {
  const LvRows *rows = pen->layout->rows;
  const uint32_t n_levels = pen->layout->tree.n_levels;
  const LvBranch *next[LV_TREE_MAX_COLUMNS];
  for (uint32_t level = 0; level < n_levels; level++)
    next[level] = lv_rows_find_branch(rows, level, first_row);
  for (uint32_t row = first_row; row < end_row; row++) {
    for (uint32_t level = 0; level < n_levels; level++) {
      const LvBranch *branch = next[level];
      if (branch == &rows->branches[rows->level_starts[level + 1]] || branch->first_row > row)
        continue;
      const bool due =
          rows->rows[row].n_lanes > 0 || is_due(branch, rows->rows[row].n_plain_above, stride);
      if (due)
        try_branch(pen, branch);
      if (due || row + 1 == branch->first_row + branch->n_rows)
        next[level]++;
    }
  }
}

static void draw_pin_rule(const LvLayout *layout, cairo_t *cr) {
  lv_color_fill(cr,
                (LvRect){0, layout->plot.y + layout->fixed_lines / layout->scale - 1,
                         layout->plot.x + layout->plot.width, 1},
                layout->inks->dim_text, 0.7);
}

void lv_tree_draw(const LvLayout *layout, cairo_t *cr) {
  const double pitch = layout->pitch / layout->scale;
  const bool labels_all = pitch >= (layout->is_paper ? LV_TEXT_SIZE : LV_MIN_TEXT_SIZE);
  const double size = layout->is_paper ? LV_TEXT_SIZE
                      : labels_all     ? CLAMP(floor(pitch) - 1, LV_MIN_TEXT_SIZE, LV_TEXT_SIZE)
                                       : LV_SMALL_TEXT_SIZE;
  g_autoptr(PangoLayout) text = lv_text_new(size);
  Pen pen = {.layout = layout,
             .cr = cr,
             .text = text,
             .line_height = labels_all ? fmin(size + 1, pitch) : size + (layout->is_paper ? 1 : 4)};
  for (size_t column = 0; column < LV_TREE_MAX_COLUMNS; column++)
    pen.free_from[column] = -INFINITY;
  if (!labels_all)
    pen.chain = lv_chain_labels_place(layout, pen.line_height);
  const uint32_t stride = label_stride(pen.line_height / pitch);
  draw_rows(&pen, 0, layout->n_fixed, stride);
  draw_rows(&pen, layout->first_row, layout->end_row, stride);
  lv_chain_labels_draw(&pen.chain, layout, text, cr);
  if (layout->n_fixed > 0)
    draw_pin_rule(layout, cr);
}

LvId lv_layout_flame_at(const LvLayout *layout, double x, double y) {
  const uint32_t row = lv_layout_row_at(layout, y);
  const bool is_on_button = x >= layout->plot.x - FLAME_ROOM && x < layout->plot.x &&
                            row != LV_NONE && layout->rows->rows[row].has_stacks;
  return is_on_button ? layout->rows->rows[row].container : LV_NONE;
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
