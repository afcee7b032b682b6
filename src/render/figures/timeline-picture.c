#include <math.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "model/parallel.h"
#include "render/counter-scales.h"
#include "render/figures/figure.h"
#include "render/figures/greys.h"
#include "render/figures/timeline-legend.h"
#include "render/frame-private.h"
#include "render/ruler.h"
#include "render/text.h"

/* Logical pixels. */
#define LEGEND_GAP 3.0
#define HEADING_HEIGHT 16.0
#define HEADING_GAP 8.0
#define BARE_GAP 4.0

#define MAX_LEGEND_SHARE 0.28

/* Runs share the height by their rows, but none gets less than this part of another's. */
#define MIN_HEIGHT_RATIO (1.0 / 3)

/* A sample is slices of time, spread evenly, each a part of the plot's width. */
#define N_SLICES 4
#define SLICES_PER_PLOT 64
#define MIN_SAMPLED_RECORDS 200000

typedef struct {
  LvTimeline *timeline;
  LvView *view;
  char *name;
  double screen_height; /* or 0 */
} Run;

typedef struct {
  LvPicture picture;
  Run *runs;
  size_t n_runs;
} Picture;

/* One run on one sheet. */
typedef struct {
  LvView *view;
  LvPaper paper;
  double top; /* of its layout */
  double height;
} Panel;

/* The rows and the legend, each of which decides the room of the other. */
typedef struct {
  const Picture *picture;
  const LvSheet *sheet;
  size_t n_runs;
  bool is_bare;
  Panel *panels;
  LvPrintedRun *printed;
  LvFigureLegend *legend; /* or NULL */
  LvColor shared_grey;
} Page;

static void lay_out_panel(const Page *page, size_t run) {
  const Panel *panel = &page->panels[run];
  g_clear_pointer(&page->printed[run].layout, lv_layout_unref);
  page->printed[run].layout =
      lv_layout_new_for_paper(page->picture->runs[run].timeline, panel->view, page->sheet->width,
                              panel->height, page->sheet->scale, &panel->paper);
}

static double count_rows(const LvLayout *layout) {
  const LvRowWindow *window = &layout->paper.rows;
  const LvRow *total = &layout->rows->rows[layout->rows->n_rows];
  return window->end > 0 ? window->n_fixed + window->end - window->first
                         : MAX(total->n_plain_above + total->n_lanes_above, 1);
}

static double room_below(const LvLayout *layout) {
  return lv_layout_has_color_bar(layout) ? LV_COLOR_BAR_ROOM : LEGEND_GAP;
}

static double snap(const Page *page, double length) {
  return floor(length * page->sheet->scale) / page->sheet->scale;
}

/* Each run has been laid out once, which tells its rows and what it needs besides them. */
static void share_height(const Page *page, double height) {
  const double heading = page->is_bare ? BARE_GAP : HEADING_HEIGHT;
  double top = page->is_bare ? -BARE_GAP : LV_RULER_HEIGHT - 2;
  double room = height - top;
  double least_rows = 0;
  for (size_t i = 0; i < page->n_runs; i++) {
    const LvLayout *layout = page->printed[i].layout;
    page->panels[i].height = layout->view->is_bare ? 0 : layout->plot.y + room_below(layout);
    room -= heading + page->panels[i].height;
    least_rows = fmax(least_rows, count_rows(layout) * MIN_HEIGHT_RATIO);
  }
  double all_rows = 0;
  for (size_t i = 0; i < page->n_runs; i++)
    all_rows += fmax(count_rows(page->printed[i].layout), least_rows);
  for (size_t i = 0; i < page->n_runs; i++) {
    Panel *panel = &page->panels[i];
    const double rows = fmax(count_rows(page->printed[i].layout), least_rows);
    panel->top = snap(page, top + heading);
    panel->height += fmax(room, 0) * rows / all_rows;
    top += heading + panel->height;
  }
}

static void lay_out_panels(const Page *page, double height) {
  for (size_t i = 0; i < page->n_runs; i++) {
    page->panels[i].height = height;
    page->panels[i].paper.label_width = 0;
    lay_out_panel(page, i);
  }
  if (page->n_runs == 1)
    return;
  share_height(page, height);
  double label_width = 0;
  for (size_t i = 0; i < page->n_runs; i++) {
    lay_out_panel(page, i);
    label_width = fmax(label_width, ceil(page->printed[i].layout->plot.x));
  }
  for (size_t i = 0; i < page->n_runs; i++) {
    page->panels[i].paper.label_width = label_width;
    lay_out_panel(page, i);
  }
}

/* Returns whether a run needs a strip that it lacked. */
static bool foresee_messages(const Page *page) {
  bool needs_strip = false;
  for (size_t i = 0; i < page->n_runs; i++) {
    LvPrintedRun *run = &page->printed[i];
    LvPaper *paper = &page->panels[i].paper;
    run->style = lv_frame_foresee_messages(run->layout, &run->n_messages);
    needs_strip |= run->style == LV_ARROWS_RATE && !paper->has_strip;
    paper->has_strip |= run->style == LV_ARROWS_RATE;
  }
  return needs_strip;
}

/* The legend and the strips of messages only ever take more room, so this settles. */
static void lay_out(Page *page) {
  const LvSheet *sheet = page->sheet;
  for (double room = 0;;) {
    g_clear_pointer(&page->legend, lv_figure_legend_free);
    lay_out_panels(page, sheet->height - room);
    if (page->is_bare)
      return;
    const bool needs_strip = foresee_messages(page);
    double needed = 0;
    if (sheet->settings->shows_legend) {
      page->legend = lv_figure_legend_new(sheet->width, sheet->height * MAX_LEGEND_SHARE);
      lv_timeline_legend_fill(page->legend, page->printed, page->n_runs, page->shared_grey);
      needed = lv_figure_legend_arrange(page->legend);
    }
    if (needed <= room && !needs_strip)
      return;
    room = fmax(room, needed);
  }
}

static void turn_grey(Page *page) {
  lay_out_panels(page, page->sheet->height);
  g_autoptr(GArray) entries = lv_timeline_legend_list(page->printed, page->n_runs);
  for (size_t i = 0; i < page->n_runs; i++)
    page->shared_grey = lv_view_turn_grey(page->panels[i].view, entries);
}

static LvRowWindow find_rows_in_sight(const Run *run, double screen_height) {
  if (!(run->view->row_height > 0) || run->view->is_bare)
    return (LvRowWindow){0};
  return lv_layout_find_rows_in_sight(run->timeline, run->view,
                                      run->screen_height > 0 ? run->screen_height : screen_height);
}

static Panel new_panel(const Page *page, const Run *run) {
  const LvFigureSettings *settings = page->sheet->settings;
  LvView *view = lv_view_copy(run->view);
  lv_overlays_prepare(run->timeline, view, false, NULL, NULL);
  view->shows_messages &= settings->shows_arrows;
  view->compared.hides_ruler = page->n_runs > 1;
  if (settings->palette != LV_FIGURE_PALETTE_VIEW)
    view->colors = LV_COLORS_CATEGORY;
  return (Panel){.view = view,
                 .paper = {.rows = find_rows_in_sight(run, settings->screen_height),
                           .is_vector = page->sheet->is_vector,
                           .is_grey = settings->palette == LV_FIGURE_PALETTE_GREY,
                           .has_strip_caption = !settings->shows_legend}};
}

/* The run's name, and how long all of it takes. */
static void draw_heading(const LvLayout *layout, const char *name, cairo_t *cr) {
  const LvRect *plot = &layout->plot;
  const double middle = -HEADING_HEIGHT / 2 + 1;
  const LvTraceInfo *info = &layout->trace->info;
  g_autofree char *length = lv_format_duration(layout->trace, info->end - info->start);
  g_autoptr(PangoLayout) text = lv_text_new(LV_TEXT_SIZE);
  const double room = plot->width - lv_text_set(text, length, -1) - HEADING_GAP;
  const double width = lv_text_set(text, name, fmax(room, 0));
  lv_color_set_source(cr, layout->inks->text, 1);
  lv_text_draw(text, cr, plot->x, middle);
  lv_text_set(text, length, -1);
  lv_color_set_source(cr, layout->inks->dim_text, 1);
  lv_text_draw(text, cr, plot->x + width + HEADING_GAP, middle);
}

static void draw_panel(const Page *page, size_t run, cairo_t *cr) {
  LvLayout *layout = page->printed[run].layout;
  g_autoptr(LvFrame) frame = lv_frame_paint(layout, NULL);
  cairo_save(cr);
  cairo_translate(cr, 0, page->panels[run].top);
  lv_timeline_draw(layout, frame, cr);
  if (page->n_runs > 1 && !page->is_bare)
    draw_heading(layout, page->picture->runs[run].name, cr);
  cairo_restore(cr);
}

static void draw_page(const Page *page, cairo_t *cr) {
  if (page->n_runs > 1 && !page->is_bare) {
    g_autoptr(GArray) no_tags = g_array_new(FALSE, FALSE, 1);
    lv_ruler_draw(page->printed->layout, no_tags, cr);
  }
  for (size_t i = 0; i < page->n_runs; i++)
    draw_panel(page, i, cr);
  const LvLayout *last = page->printed[page->n_runs - 1].layout;
  const double bottom =
      page->panels[page->n_runs - 1].top + last->plot.y + lv_layout_rows_height(last);
  if (page->legend)
    lv_figure_legend_draw(page->legend, cr, last->plot.x, bottom + room_below(last));
}

static Page make_page(const Picture *picture, const LvSheet *sheet) {
  Page page = {.picture = picture,
               .sheet = sheet,
               .n_runs = picture->n_runs,
               .is_bare = picture->runs->view->is_bare,
               .panels = g_new(Panel, picture->n_runs),
               .printed = g_new0(LvPrintedRun, picture->n_runs)};
  for (size_t i = 0; i < page.n_runs; i++)
    page.panels[i] = new_panel(&page, &picture->runs[i]);
  if (page.panels->paper.is_grey)
    turn_grey(&page);
  return page;
}

static void clear_page(Page *page) {
  g_clear_pointer(&page->legend, lv_figure_legend_free);
  for (size_t i = 0; i < page->n_runs; i++) {
    lv_layout_unref(page->printed[i].layout);
    lv_view_free(page->panels[i].view);
  }
  g_free(page->panels);
  g_free(page->printed);
}

static void draw(const LvPicture *base, const LvSheet *sheet, cairo_t *cr) {
  Page page = make_page((const Picture *)base, sheet);
  lay_out(&page);
  draw_page(&page, cr);
  clear_page(&page);
}

/* Messages are left out, since a slice might draw as arrows what the whole only counts. */
static LvLayout *lay_out_slice(const LvLayout *whole, int slice, int n_columns) {
  g_autoptr(LvView) view = lv_view_copy(whole->view);
  const LvTime from = view->from + (view->to - view->from) / (2L * N_SLICES) * (2 * slice + 1);
  lv_view_set_range(view, from, from + (LvTime)(n_columns / whole->columns_per_tick));
  view->shows_messages = false;
  LvPaper paper = whole->paper;
  paper.is_vector = false;
  paper.label_width = whole->plot.x;
  const double width = whole->width - whole->plot.width + n_columns / whole->scale;
  return lv_layout_new_for_paper(whole->timeline, view, width, whole->height, whole->scale, &paper);
}

typedef struct {
  LvLayout *layout;
  LvFrame *frame;
} Slice;

static void paint_slice(size_t item, unsigned worker, void *data) {
  Slice *slices = data;
  slices[item].frame = lv_frame_paint(slices[item].layout, NULL);
}

/* A slice is too narrow to be shared among the cores, so each core paints whole ones. */
static void draw_slices(const LvLayout *whole, int n_columns, cairo_t *cr, int top) {
  Slice slices[N_SLICES];
  for (int i = 0; i < N_SLICES; i++)
    slices[i].layout = lay_out_slice(whole, i, n_columns);
  lv_parallel_for(N_SLICES, paint_slice, slices);
  for (int i = 0; i < N_SLICES; i++) {
    cairo_set_source_surface(cr, slices[i].frame->image, i * n_columns, top);
    cairo_paint(cr);
    lv_frame_free(slices[i].frame);
    lv_layout_unref(slices[i].layout);
  }
}

static cairo_surface_t *paint_sample(const LvPicture *base, const LvSheet *sheet, double *share) {
  const Picture *picture = (const Picture *)base;
  uint64_t n_records = 0;
  for (size_t i = 0; i < picture->n_runs; i++)
    n_records += lv_timeline_trace(picture->runs[i].timeline)->info.n_records;
  if (n_records < MIN_SAMPLED_RECORDS)
    return NULL;
  Page page = make_page(picture, sheet);
  /* To fill the legend would cost more than the sample, so it is taken for one of middling size. */
  const bool has_legend = sheet->settings->shows_legend && !page.is_bare;
  lay_out_panels(&page, sheet->height * (has_legend ? 1 - MAX_LEGEND_SHARE / 2 : 1));
  const int n_columns = page.printed->layout->n_columns / SLICES_PER_PLOT + 1;
  *share = (double)N_SLICES * n_columns / page.printed->layout->n_columns;
  cairo_surface_t *sample = cairo_image_surface_create(CAIRO_FORMAT_RGB24, N_SLICES * n_columns,
                                                       (int)ceil(sheet->height * sheet->scale));
  cairo_t *cr = cairo_create(sample);
  for (size_t i = 0; i < page.n_runs; i++)
    draw_slices(page.printed[i].layout, n_columns, cr, (int)(page.panels[i].top * sheet->scale));
  cairo_destroy(cr);
  clear_page(&page);
  return sample;
}

static void free_picture(LvPicture *base) {
  Picture *picture = (Picture *)base;
  for (Run *run = picture->runs; run < picture->runs + picture->n_runs; run++) {
    lv_timeline_unref(run->timeline);
    lv_view_free(run->view);
    g_free(run->name);
  }
  g_free(picture->runs);
  g_free(picture);
}

LvPicture *lv_stack_picture_new(const LvComparedRun *runs, size_t n_runs,
                                const double *screen_heights) {
  g_return_val_if_fail(n_runs > 0, NULL);
  Picture *picture = g_new(Picture, 1);
  *picture = (Picture){{draw, free_picture, paint_sample}, g_new(Run, n_runs), n_runs};
  for (size_t i = 0; i < n_runs; i++) {
    Run *run = &picture->runs[i];
    *run = (Run){lv_timeline_ref(runs[i].timeline), lv_view_copy(runs[i].view),
                 lv_name_dup_printable(runs[i].name ? runs[i].name : ""),
                 screen_heights ? screen_heights[i] : 0};
    run->view->theme = LV_THEME_LIGHT;
    run->view->is_bare = runs->view->is_bare;
  }
  return &picture->picture;
}

LvPicture *lv_timeline_picture_new(LvTimeline *timeline, const LvView *view,
                                   const LvLayout *screen) {
  return lv_stack_picture_new(&(LvComparedRun){timeline, (LvView *)view, NULL}, 1,
                              screen ? &screen->height : NULL);
}
