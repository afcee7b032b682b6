#include "render/figures/greys.h"

#include "render/color.h"
#include "render/legend.h"

/* Out of 255: clear of the paper, of what a query dims, and of black arrows. */
#define LIGHTEST 218
#define LIGHTEST_BESIDE_DIMMED 186
#define DARKEST 58

/* The largest state is the lightest, and the next contrast with it most. */
static LvColor grey_of(guint rank, guint n_greys, int lightest) {
  static const guint steps[LV_MAX_GREYS][LV_MAX_GREYS] = {
      {0}, {0, 1}, {0, 1, 2}, {0, 2, 1, 3}, {0, 2, 4, 1, 3}, {0, 3, 5, 2, 4, 1}};
  const guint level =
      lightest - (lightest - DARKEST) * steps[n_greys - 1][rank] * 2 / MAX(2 * (n_greys - 1), 3);
  return LV_RGB(0x010101U * level);
}

LvColor lv_grey_of_rank(guint rank, guint n_names) {
  const guint n_greys = CLAMP(n_names, 1, LV_MAX_GREYS);
  return grey_of(MIN(rank, n_greys - 1), n_greys, LIGHTEST);
}

LvColor lv_view_turn_grey(LvView *view, const GArray *legend) {
  const int lightest = *view->query != '\0' ? LIGHTEST_BESIDE_DIMMED : LIGHTEST;
  const guint n_greys = CLAMP(legend->len, 1, LV_MAX_GREYS);
  const LvColor last = grey_of(n_greys - 1, n_greys, lightest);
  g_autofree char *rule = g_strdup_printf("*=#%06x", last & 0xffffff);
  lv_view_add_color_rule(view, rule, NULL);
  g_clear_pointer(&view->styles.colors, g_hash_table_unref);
  for (guint rank = 0; rank + 1 < n_greys; rank++)
    lv_name_styles_set_color(&view->styles, g_array_index(legend, LvLegendEntry, rank).name,
                             grey_of(rank, n_greys, lightest));
  return legend->len > LV_MAX_GREYS ? last : 0;
}
