#include "render/charts/chart-picture.h"

typedef struct {
  LvPicture picture;
  LvChart *chart;
  LvView *view;
} Picture;

static void draw(const LvPicture *base, const LvSheet *paper, cairo_t *cr) {
  const Picture *picture = (const Picture *)base;
  const LvFigureSettings *settings = paper->settings;
  g_autoptr(LvView) view = lv_view_copy(picture->view);
  view->theme = LV_THEME_LIGHT;
  if (settings->palette != LV_FIGURE_PALETTE_VIEW)
    view->colors = LV_COLORS_CATEGORY;
  LvPalette *palette = lv_palette_new(picture->chart->table->trace, view);
  const bool is_grey = settings->palette == LV_FIGURE_PALETTE_GREY;
  const LvChartSheet sheet = {.width = paper->width,
                              .height = paper->height,
                              .scale = paper->scale,
                              .is_paper = true,
                              .is_vector = paper->is_vector,
                              .is_grey = is_grey,
                              .shows_legend = settings->shows_legend,
                              .theme = LV_THEME_LIGHT,
                              .inks = lv_paper_inks(is_grey),
                              .palette = palette};
  lv_chart_draw(picture->chart, &sheet, cr);
  lv_palette_unref(palette);
}

static void free_picture(LvPicture *base) {
  Picture *picture = (Picture *)base;
  lv_chart_unref(picture->chart);
  lv_view_free(picture->view);
  g_free(picture);
}

LvPicture *lv_chart_picture_new(const LvChartKind *kind, const LvRequest *request,
                                const LvView *view, const LvFigureSettings *settings,
                                GError **error) {
  const LvSheet sheet = lv_figure_sheet(settings, false);
  LvChart *chart = lv_chart_new(kind, request, sheet.width, sheet.height, error);
  if (chart == NULL)
    return NULL;
  Picture *picture = g_new(Picture, 1);
  *picture = (Picture){{draw, free_picture, NULL}, chart, lv_view_copy(view)};
  return &picture->picture;
}

const LvChart *lv_chart_picture_get_chart(const LvPicture *picture) {
  return ((const Picture *)picture)->chart;
}

const char *lv_picture_name(const LvChartKind *chart) {
  return chart != NULL ? chart->name : "timeline";
}

GStrv lv_picture_dup_names(void) {
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  g_strv_builder_add(names, lv_picture_name(NULL));
  for (const LvChartKind *const *kind = lv_chart_kinds; *kind != NULL; kind++)
    g_strv_builder_add(names, lv_picture_name(*kind));
  return g_strv_builder_end(names);
}
