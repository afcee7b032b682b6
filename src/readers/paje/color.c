#include "color.h"

#include <math.h>

#include "readers/numbers.h"

#define HEX_DIGITS 6

/* Returns how many numbers there are between `separators`, or 0 if there is anything else. */
static size_t read_parts(LvToken token, const char *separators, double *parts, size_t most) {
  size_t count = 0;
  for (size_t start = 0, end = 0; start < token.length; start = ++end) {
    while (end < token.length && !strchr(separators, token.text[end]))
      end++;
    if (end > start &&
        (count == most ||
         !lv_parse_double((LvToken){token.text + start, end - start}, &parts[count++])))
      return 0;
  }
  return count;
}

static LvColor parse_hex(LvToken token) {
  const size_t first = token.length > 0 && token.text[0] == '#';
  if (token.length - first != HEX_DIGITS)
    return 0;
  LvColor color = 0;
  for (size_t i = first; i < token.length; i++) {
    if (!g_ascii_isxdigit(token.text[i]))
      return 0;
    color = color << 4 | (LvColor)g_ascii_xdigit_value(token.text[i]);
  }
  return color | LV_COLOR_DECLARED;
}

LvColor paje_parse_color(LvToken token) {
  double parts[4];
  /* In "0,5 0,5 1" the commas are decimal ones. */
  if (read_parts(token, " \t", parts, 4) < 3 && read_parts(token, " \t,", parts, 4) < 3)
    return parse_hex(token);
  const double largest = fmax(parts[0], fmax(parts[1], parts[2]));
  if (largest > 255 || fmin(parts[0], fmin(parts[1], parts[2])) < 0)
    return 0;
  LvColor color = 0;
  for (int i = 0; i < 3; i++)
    color = color << 8 | (LvColor)lround(largest > 1 ? parts[i] : 255 * parts[i]);
  return color | LV_COLOR_DECLARED;
}
