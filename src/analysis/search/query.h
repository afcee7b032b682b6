/* What a typed search means in one trace. Its parts may come in any order, and all must hold:
 *
 *   text        part of a name in any case, or a glob for all of it; raw or demangled. If no name
 *               matches, it is an attribute's value
 *   key=value   an attribute; each side is whole, in any case, and may be a glob or left out
 *   >1ms <=2ms  a bound on the duration, which no event has; also >= and <
 *   state:NAME  the calls of exactly this name; likewise type:NAME and path:main/solve
 *   is:useful   bursts of useful time, in place of calls
 *   in:PATH     a container with all below it; in:"A".."B" is those from A to B. Repeats add up
 *   from:1s     what overlaps a range of time, with its clipped duration; likewise to:2s
 *
 * Double quotes keep spaces, "=", "<" and ">" as they are. Any thread may use a query. */
#pragma once

#include "analysis/useful.h"

/* A bit for each condition on attributes. */
typedef uint8_t LvConditions;

/* Read the members directly. */
typedef struct {
  LvTrace *trace;
  bool *takes_path;  /* for each call path, whether its calls will do */
  bool *names_value; /* for each value of events, whether its name will do */
  bool *names_type;  /* the same for each type of events */
  LvTime least;      /* durations from this many ticks */
  LvTime most;       /* up to this many, both included */
  LvScope scope;
  bool takes_events;
  LvUseful *useful; /* whose bursts it takes in place of calls; or NULL */
  LvConditions conditions;

  /*< private >*/
  bool wants_bursts;
  bool wants_name; /* which no burst has */
  struct LvCondition *terms;
  unsigned n_terms;
  LvConditions *met; /* by attribute list, filled in on demand */
} LvQuery;

/* The cost follows the trace's names, and a bounded number of its attributes. A blank text is an
 * error. */
LvQuery *lv_query_new(LvTrace *trace, const char *text, GError **error);

/* The calls in `scope` of each path that has its flag set. Takes over `takes_path`. */
LvQuery *lv_query_new_for_paths(LvTrace *trace, const LvScope *scope, bool *takes_path);

LvQuery *lv_query_new_for_bursts(LvTrace *trace, const LvScope *scope);

LvQuery *lv_query_ref(LvQuery *query);
void lv_query_unref(LvQuery *query);

/* The conditions that an attribute list meets. */
LvConditions lv_query_met(const LvQuery *query, LvId attributes);

/* Whether it looks at a track at all. Bursts lie in their own, whichever the scope lists. */
bool lv_query_takes_track(const LvQuery *query, const LvTrack *track);

/* Whether all calls of one path match alike. */
bool lv_query_is_by_name(const LvQuery *query);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvQuery, lv_query_unref)
