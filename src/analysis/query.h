/* What a typed search means in one trace. Its parts may come in any order, and all must hold:
 *
 *   text        part of a name in any case, or a glob for all of it; raw or demangled. If no name
 *               matches, it is an attribute's value
 *   key=value   an attribute; each side is whole, in any case, and may be a glob or left out
 *   >1ms >=1ms  a least duration, which no event has
 *
 * Double quotes keep spaces, "=" and ">" as they are. Any thread may use a query. */
#pragma once

#include "model/trace.h"

/* A bit for each condition on attributes. */
typedef uint8_t LvConditions;

/* Read the members directly. */
typedef struct {
  LvTrace *trace;
  bool *names_value; /* for each value, whether its name will do */
  bool *names_type;  /* the same for each type of events */
  LvTime least;      /* ticks; 0 for any duration */
  LvConditions conditions;

  /*< private >*/
  struct LvCondition *terms;
  unsigned n_terms;
  LvConditions *met; /* by attribute list, filled in on demand */
} LvQuery;

/* The cost follows the trace's names, and a bounded number of its attributes. A blank text is an
 * error. */
LvQuery *lv_query_new(LvTrace *trace, const char *text, GError **error);
LvQuery *lv_query_ref(LvQuery *query);
void lv_query_unref(LvQuery *query);

/* The conditions that an attribute list meets. */
LvConditions lv_query_met(const LvQuery *query, LvId attributes);

/* Whether all calls of one name match alike. */
static inline bool lv_query_is_by_name(const LvQuery *query) {
  return query->least == 0 && query->conditions == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvQuery, lv_query_unref)
