#include "analysis/usage.h"

#include <glib/gi18n.h>
#include <math.h>

bool lv_usage_error(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(
      error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end(arguments);
  return false;
}

bool lv_usage_choose(const char *option, const char *word, const char *const *choices,
                     unsigned *choice, GError **error) {
  for (*choice = 0; choices[*choice] != NULL; ++*choice) {
    if (word == NULL || g_str_equal(word, choices[*choice]))
      return true;
  }
  g_autofree char *known = g_strjoinv(", ", (char **)choices);
  return lv_usage_error(error, _("--%s cannot be “%s”. Choose from: %s."), option, word, known);
}

bool lv_usage_number(const char *option, const char *text, int least, int most, bool is_whole,
                     double *number, GError **error) {
  if (text == NULL)
    return true;
  char *end = NULL;
  *number = g_ascii_strtod(text, &end);
  if (end != text && *end == '\0' && *number >= least && *number <= most &&
      (!is_whole || *number == floor(*number)))
    return true;
  return lv_usage_error(error, _("--%s cannot be “%s”. Give a number from %d to %d."), option, text,
                        least, most);
}
