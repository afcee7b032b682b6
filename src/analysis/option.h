/* An option of an analysis or chart. Its command-line flag and its control in the window both come
 * from this description. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "analysis/term.h"

typedef enum {
  LV_OPTION_CHOICE, /* one of `choices`; the first is the default */
  LV_OPTION_FLAG,
  LV_OPTION_COUNT, /* a whole number from `least` to `most` */
  LV_OPTION_SHARE, /* a number from 0 to 1; a slider */
  LV_OPTION_STATE, /* a state's name, or one of `choices` if there are any */
  LV_OPTION_TEXT,
  LV_OPTION_NAME, /* a text; the window lists those that its chart offers */
} LvOptionKind;

typedef struct {
  const char *name;        /* as in --by */
  const char *title;       /* of its control; NULL for none. This and the next two: with N_ */
  const char *summary;     /* for --help, and the control's tooltip */
  const char *placeholder; /* for --help, such as "NAME=FORMULA"; flags and choices have none */
  LvOptionKind kind;
  bool repeats;
  const LvTerm *choices;
  int least;
  int most;
  bool (*check)(const char *text, GError **error); /* optional; the trace is not yet known */
} LvOption;

/* The --by of a table, whose choices are these LvTerms. */
/* clang-format off */
#define LV_OPTION_BY(...)                                                       \
  {.name = "by", .title = N_("By"), .summary = N_("What each row stands for"),  \
   .choices = (const LvTerm[]){__VA_ARGS__, {NULL, NULL}}}
/* clang-format on */

/* Ends with NULL; NULL itself is the empty list. */
typedef const LvOption *const *LvOptionList;

/* "name=text" for each option that is given, ending with NULL; or NULL. A flag's text is empty. */
typedef const char *const *LvOptionValues;

/* Or NULL. */
const LvOption *lv_option_find(LvOptionList options, const char *name);

/* Fails in G_OPTION_ERROR, with a message that names the option. */
bool lv_option_check(const LvOption *option, const char *text, GError **error);

/* The readers take the last text given, and treat one that fails the check as absent. */

/* Or NULL. For a flag, whether it is set. */
const char *lv_option_text(const LvOption *option, LvOptionValues values);

/* All that were given, in order. */
GStrv lv_option_dup_texts(const LvOption *option, LvOptionValues values);

/* An index into `choices`. */
unsigned lv_option_choice(const LvOption *option, LvOptionValues values);

double lv_option_number(const LvOption *option, LvOptionValues values, double absent);

/* A copy of `values` in which the option `name` has just these `texts`, or none for NULL. */
GStrv lv_option_values_replace(LvOptionValues values, const char *name, const char *const *texts);
