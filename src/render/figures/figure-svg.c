#include "render/figures/figure-svg.h"

typedef struct {
  const LvFigureSettings *settings;
  GPtrArray *numbers; /* as cairo wrote them, in order of appearance */
} Rewriter;

static void append_side(GString *out, const char *name, double length, bool is_mm) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append_printf(out, " %s=\"%s%s\"", name,
                         g_ascii_formatd(number, sizeof number, "%.6g", length),
                         is_mm ? "mm" : "px");
}

static gboolean rewrite(const GMatchInfo *match, GString *out, void *data) {
  const Rewriter *rewriter = data;
  g_autofree char *prefix = g_match_info_fetch(match, 1);
  if (!prefix || *prefix == '\0') {
    append_side(out, "width", rewriter->settings->width, rewriter->settings->is_mm);
    append_side(out, "height", rewriter->settings->height, rewriter->settings->is_mm);
    return FALSE;
  }
  g_autofree char *number = g_match_info_fetch(match, 2);
  guint index = rewriter->numbers->len;
  if (!g_ptr_array_find_with_equal_func(rewriter->numbers, number, g_str_equal, &index))
    g_ptr_array_add(rewriter->numbers, g_steal_pointer(&number));
  g_string_append_printf(out, "%s%u", prefix, index + 1);
  return FALSE;
}

void lv_figure_finish_svg(GString *svg, const LvFigureSettings *settings) {
  g_autoptr(GRegex) pattern = g_regex_new("((?:id=\"|#)(?:surface|image|source-))(\\d+)"
                                          "| width=\"[^\"]*\" height=\"[^\"]*\"(?= viewBox=)",
                                          G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
  g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
  Rewriter rewriter = {settings, numbers};
  g_autofree char *finished =
      g_regex_replace_eval(pattern, svg->str, (gssize)svg->len, 0, 0, rewrite, &rewriter, NULL);
  g_string_assign(svg, finished);
}
