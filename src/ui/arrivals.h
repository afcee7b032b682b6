/* The runs that a tab awaits together: a GPtrArray of LvRunLoad. */
#pragma once

#include "ui/run-load.h"

/* What their page opens with. */
typedef enum {
  LV_TO_VIEW,        /* whatever the first run's view has */
  LV_TO_GO_ON,       /* the same, but a run that is left alone has no differences to show */
  LV_TO_COMPARE,     /* the differences */
  LV_TO_SEE_SCALING, /* the efficiencies, with the smallest run first */
} LvPurpose;

/* The job's run; and, if that is of a saved comparison, the others too. */
GPtrArray *lv_arrivals_new(LvLoadJob *job);

bool lv_arrivals_have_ended(const GPtrArray *loads);

/* The rest is for when they have. */

bool lv_arrivals_have_read_a_file(const GPtrArray *loads);

/* Of those that have a document, ready for a page. */
GPtrArray *lv_arrivals_dup_documents(const GPtrArray *loads, LvPurpose purpose);

/* Or NULL. */
char *lv_arrivals_dup_complaints(const GPtrArray *loads);

/* The saved view that has just these runs, or NULL. */
const char *lv_arrivals_get_view_path(const GPtrArray *loads);
/* `indexes` has, by a trace's path, the index that the user named, while that fits. Returns why an
 * index was not used or not kept, or NULL. */
const char *lv_arrivals_note_indexes(const GPtrArray *loads, GHashTable *indexes);
