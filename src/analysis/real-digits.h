/* Real numbers with the digits that printf gives them, several times as fast. Each function writes
 * at `out`, which has LV_REAL_SIZE bytes, with `point` before any decimals, and returns the NUL. */
#pragma once

#include <float.h>

#define LV_REAL_SIZE (DBL_MAX_10_EXP + 32)

/* As "%.*f", for up to 18 decimals. */
char *lv_write_fixed(char *out, double number, int decimals, const char *point);

/* As "%.*g", for 1 to 15 digits. */
char *lv_write_significant(char *out, double number, int n_digits, const char *point);
