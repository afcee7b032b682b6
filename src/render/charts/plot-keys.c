#include "render/charts/plot-keys.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/figures/figure-legend.h"
#include "render/figures/greys.h"

#define LEGEND_GAP 4.0
#define MAX_LEGEND_SHARE 0.18
#define MAX_LEGEND_HEIGHT 64.0
#define ONE_LINE 16.0
#define PLAIN_GREY LV_RGB(0x909090)

LvColor lv_plot_color(unsigned index, const LvChartSheet *sheet) {
  /* After Okabe and Ito. */
  static const LvColor colors[][8] = {
      [LV_THEME_LIGHT] = {0x2f7ab8, 0xe69f00, 0x1a9e77, 0xcc79a7, 0x7cc0ea, 0xd55e00, 0xe3d64a,
                          0x7f858d},
      [LV_THEME_DARK] = {0x4a94d1, 0xe6a82e, 0x2bb088, 0xd48bb3, 0x9bd0f0, 0xe0722a, 0xe3d95f,
                         0x969ca5},
  };
  /* Later rounds are paler, then darker. */
  const LvColor shades[] = {0, 0xffffff, 0};
  const unsigned lap = index / G_N_ELEMENTS(colors[0]) % G_N_ELEMENTS(shades);
  const LvColor color = lv_color_mix(colors[sheet->theme][index % G_N_ELEMENTS(colors[0])],
                                     shades[lap], lap > 0 ? 0.45 : 0);
  return sheet->is_grey ? lv_color_to_grey(color) : color;
}

void lv_plot_keys_suit_sheet(LvPlotKey *keys, uint32_t n_keys, const LvChartSheet *sheet) {
  if (!sheet->is_grey)
    return;
  for (uint32_t i = 0; i < n_keys; i++)
    keys[i].color = n_keys == 1 ? PLAIN_GREY : lv_grey_of_rank(i, n_keys);
}

LvFigureLegend *lv_plot_legend_new(const LvPlotKey *keys, uint32_t n_keys, const LvKeyUse *uses,
                                   const LvChartSheet *sheet, LvRect area, double *room) {
  LvFigureLegend *legend = lv_figure_legend_new(
      area.width, CLAMP(area.height * MAX_LEGEND_SHARE, ONE_LINE, MAX_LEGEND_HEIGHT));
  lv_figure_legend_set_inks(legend, sheet->inks);
  const bool shares_grey = sheet->is_grey && n_keys > LV_MAX_GREYS;
  uint32_t n_sharing = 0;
  for (uint32_t i = 0; sheet->shows_legend && i < n_keys; i++) {
    if (!keys[i].name || (uses && uses[i] == LV_KEY_UNUSED))
      continue;
    if (shares_grey && i + 1 >= LV_MAX_GREYS && keys[i].color == keys[n_keys - 1].color) {
      n_sharing++;
      continue;
    }
    lv_figure_legend_add(legend, LV_KEY_PATCH, keys[i].color, keys[i].name, NULL);
    if (uses && uses[i] == LV_KEY_FAINT)
      lv_figure_legend_mark_minor(legend);
  }
  if (n_sharing > 0) {
    g_autofree char *more = lv_legend_dup_more(n_sharing);
    lv_figure_legend_add(legend, LV_KEY_PATCH, keys[n_keys - 1].color, more, NULL);
  }
  const double height = lv_figure_legend_arrange(legend);
  *room = height > 0 ? ceil(height) + LEGEND_GAP : 0;
  return legend;
}

void lv_plot_legend_draw(const LvFigureLegend *legend, LvRect area, double indent, double top,
                         cairo_t *cr) {
  cairo_save(cr);
  cairo_translate(cr, round(area.x), 0);
  lv_figure_legend_draw(legend, cr, indent, top + LEGEND_GAP);
  cairo_restore(cr);
}

void lv_plot_legend(const LvPlotKey *keys, uint32_t n_keys, const LvChartSheet *sheet, LvRect *area,
                    cairo_t *cr) {
  double room = 0;
  g_autoptr(LvFigureLegend) legend = lv_plot_legend_new(keys, n_keys, NULL, sheet, *area, &room);
  if (room >= area->height)
    return;
  area->height -= room;
  lv_plot_legend_draw(legend, *area, 0, area->y + area->height, cr);
}
