/* Which rows a view asks for, and in which order. A copy is cheap. */
#pragma once

#include "render/sort-order.h"

typedef struct {
  /* Keeps the containers whose name holds this text or matches it as a glob, in either case, with
   * all below them. A GRefString, or NULL. */
  char *filter;
  LvSortOrder *order; /* NULL for the trace's own */
  bool shows_empty;   /* containers without records get a row too */

  /*< private >*/
  GBytes *state_types; /* the ids of their names, ascending; NULL for each container's main track */
} LvRowChoice;

LvRowChoice lv_row_choice_copy(const LvRowChoice *choice);
void lv_row_choice_clear(LvRowChoice *choice);
bool lv_row_choice_equal(const LvRowChoice *a, const LvRowChoice *b);

/* NULL or empty text keeps all. */
void lv_row_choice_set_filter(LvRowChoice *choice, const char *text);

/* Takes a reference of its own. */
void lv_row_choice_set_order(LvRowChoice *choice, LvSortOrder *order);

/* State types go by name. While none is chosen, each container shows its main track. */
size_t lv_row_choice_count_types(const LvRowChoice *choice);
bool lv_row_choice_has_type(const LvRowChoice *choice, LvId name);
void lv_row_choice_set_type(LvRowChoice *choice, LvId name, bool is_chosen);
void lv_row_choice_reset_types(LvRowChoice *choice);

/* Whether a state track is of a type that shows. */
bool lv_row_choice_shows_track(const LvRowChoice *choice, const LvTrace *trace, LvId track);

/* The state track that a container shows first, or LV_NONE. */
LvId lv_row_choice_first_track(const LvRowChoice *choice, const LvTrace *trace, LvId container);

/* An order of any kind, timed on each container's first track. NULL only if cancelled. */
LvSortOrder *lv_row_choice_sort(const LvRowChoice *choice, const LvTrace *trace, LvSortKey key,
                                GCancellable *cancellable);
