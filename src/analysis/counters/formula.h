/* Arithmetic on counters: + - * /, parentheses, numbers, `time` in seconds, and counters' names,
 * which may stand in quotes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define LV_FORMULA_MAX_NAMES 32

/* Read the members directly. */
typedef struct {
  GPtrArray *names; /* of its counters, each once; at least one */

  /*< private >*/
  GArray *steps;
} LvFormula;

/* Fails in G_OPTION_ERROR, with a message that says where. */
LvFormula *lv_formula_parse(const char *text, GError **error);
void lv_formula_free(LvFormula *formula);

/* `amounts` has one for each name. NaN after a division by zero or an overflow. */
double lv_formula_evaluate(const LvFormula *formula, const double *amounts, double seconds);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvFormula, lv_formula_free)
