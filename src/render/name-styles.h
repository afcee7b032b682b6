/* What the user has chosen for single states, by their exact names. It is a value: a copy is cheap
 * and independent. Start it zeroed. */
#pragma once

#include "model/basics.h"

typedef struct {
  bool hides_others;      /* states are hidden, but for the exceptions; otherwise the reverse */
  GHashTable *exceptions; /* a set of names, or NULL if empty; shared, so never changed */
  GHashTable *colors;     /* names to LvColors, likewise */
} LvNameStyles;

LvNameStyles lv_name_styles_copy(const LvNameStyles *styles);
void lv_name_styles_clear(LvNameStyles *styles);
bool lv_name_styles_equal(const LvNameStyles *a, const LvNameStyles *b);

bool lv_name_styles_hides(const LvNameStyles *styles, const char *name);
bool lv_name_styles_hides_any(const LvNameStyles *styles);
void lv_name_styles_set_hidden(LvNameStyles *styles, const char *name, bool is_hidden);

/* NULL shows all. */
void lv_name_styles_show_only(LvNameStyles *styles, const char *name);

/* 0 stands for no choice. */
LvColor lv_name_styles_color(const LvNameStyles *styles, const char *name);
void lv_name_styles_set_color(LvNameStyles *styles, const char *name, LvColor color);

/* The names in `exceptions` or `colors`, sorted. Free only the list. */
GList *lv_name_styles_list(GHashTable *table);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvNameStyles, lv_name_styles_clear)
