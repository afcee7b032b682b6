/* Wrong usage: an error in G_OPTION_ERROR. Each function returns false where it sets one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool lv_usage_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Finds the `word` given for `option` among `choices`, which end with NULL. No word means 0. */
bool lv_usage_choose(const char *option, const char *word, const char *const *choices,
                     unsigned *choice, GError **error);

/* Reads the `text` given for `option`, whatever the locale. No text leaves `number` as it is. */
bool lv_usage_number(const char *option, const char *text, int least, int most, bool is_whole,
                     double *number, GError **error);
