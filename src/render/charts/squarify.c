#include "render/charts/squarify.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

static LvRect take(LvRect *area, double share, bool is_from_left) {
  LvRect taken = *area;
  if (is_from_left) {
    taken.width *= fmin(share, 1);
    area->x += taken.width;
    area->width -= taken.width;
  } else {
    taken.height *= fmin(share, 1);
    area->y += taken.height;
    area->height -= taken.height;
  }
  return taken;
}

/* How many of the amounts make the strip whose worst box is nearest to a square. */
static size_t fill_strip(const double *amounts, size_t n, double total, double aspect) {
  double sum = 0;
  double least = INFINITY;
  double most = 0;
  double best = INFINITY;
  for (size_t i = 0; i < n; i++) {
    sum += amounts[i];
    least = fmin(least, amounts[i]);
    most = fmax(most, amounts[i]);
    const double thickness = aspect * sum / total; /* with the strip's length as 1 */
    const double worst = fmax(thickness / (least / sum), most / sum / thickness);
    if (worst > best)
      return i;
    best = worst;
  }
  return n;
}

void lv_squarify(const double *amounts, size_t n, LvRect area, LvRect *boxes) {
  /* Summed from the small end, since subtracting large amounts would lose the small ones. */
  g_autofree double *rest = g_new0(double, n + 1);
  for (size_t i = n; i > 0; i--)
    rest[i - 1] = rest[i] + amounts[i - 1];
  for (size_t first = 0; first < n;) {
    const bool is_wide = area.width >= area.height;
    const double aspect = is_wide ? area.width / area.height : area.height / area.width;
    const size_t end = first + fill_strip(amounts + first, n - first, rest[first], aspect);
    LvRect strip = take(&area, 1 - rest[end] / rest[first], is_wide);
    for (; first < end; first++)
      boxes[first] = take(&strip, amounts[first] / (rest[first] - rest[end]), !is_wide);
  }
}
