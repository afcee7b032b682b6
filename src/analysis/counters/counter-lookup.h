/* Which counters count something, and which one a name means. A counter is known by its name, a
 * string of the trace, since many types may share one. */
#pragma once

#include "model/trace.h"

/* Whether a track holds counts. Besides the types that say so, these are levels with a PAPI name
 * that begin by rising: Pajé has no other way to record a running total. */
bool lv_counter_counts(const LvTrace *trace, const LvTrack *track);

/* The names (LvId) of the counters that count, each once, in alphabetical order. */
GArray *lv_counters_list(const LvTrace *trace);

/* The one in such a list that `name` means, or LV_NONE. Short of an exact match, case and a leading
 * "PAPI_" make no difference, and a preset is also found under the names that perf gives it. */
LvId lv_counters_find(const GArray *counters, const LvTrace *trace, const char *name);

/* The same list as texts, which the trace owns, added to `names` unless they mean one in it. */
void lv_counter_names_add(GPtrArray *names, const LvTrace *trace);

/* The one of `names` that `name` means, as above; or NULL. */
const char *lv_counter_names_find(const GPtrArray *names, const char *name);

/* As PAPI spells it, if it reads like a preset; otherwise as it is. */
char *lv_counter_dup_papi_name(const char *name);

/* The container's track of that counter, or NULL. */
const LvTrack *lv_counter_find_track(const LvTrace *trace, LvId container, LvId counter);
