/* The changes that a replay is to try: the options of what-if.h, resolved against a trace. */
#pragma once

#include <gio/gio.h>

#include "analysis/option.h"
#include "analysis/useful.h"

typedef enum {
  LV_CHANGE_SCALE,
  LV_CHANGE_BALANCE,
  LV_CHANGE_REMOVE,
} LvChangeKind;

/* How a call path stands to the state that a change names. */
typedef enum {
  LV_COVER_NEVER,
  LV_COVER_IF_USEFUL,
  LV_COVER_ALWAYS,
} LvCover;

typedef struct {
  LvChangeKind kind;
  double factor;
  char *label;     /* the state's name, for people */
  bool is_a_state; /* and not “useful” or “gaps” */
  uint8_t *covers; /* an LvCover for each call path */
  /* For each call path: it is, or lies in, a parallel region within the state. The team's work then
   * belongs to the state too. NULL if there is none. */
  bool *leads_team;
  bool *is_in_type; /* for each type: it has the state */
} LvChange;

/* It takes the messages whose size, or tag, is known and lies in [least, most]. */
typedef struct {
  bool is_about_tag;
  int64_t least;
  int64_t most;
} LvMessageRule;

/* Read the members directly. */
typedef struct {
  LvTrace *trace;
  LvScope scope;    /* where the changes apply */
  LvUseful *useful; /* of the whole trace */
  LvChange *changes;
  unsigned n_changes;
  LvMessageRule *rules;
  unsigned n_rules;
  bool is_network_ideal;
} LvHypothesis;

extern const LvOption lv_what_if_scale;
extern const LvOption lv_what_if_balance;
extern const LvOption lv_what_if_remove;
extern const LvOption lv_what_if_drop_messages;
extern const LvOption lv_what_if_ideal_network;
extern const LvOption lv_what_if_on;

/* `scope` may be NULL for the whole trace, which must outlive the result. Fails if a state or
 * container is unknown. */
LvHypothesis *lv_hypothesis_new(LvTrace *trace, const LvScope *scope, LvOptionValues options,
                                GError **error);
void lv_hypothesis_free(LvHypothesis *hypothesis);

/* Whether a change applies to a call of this container that lasts from `begin` to `end`. */
static inline bool lv_hypothesis_reaches(const LvHypothesis *hypothesis, LvId container,
                                         LvTime begin, LvTime end) {
  return lv_scope_has_container(&hypothesis->scope, container) &&
         lv_scope_meets(&hypothesis->scope, hypothesis->trace, begin, end);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvHypothesis, lv_hypothesis_free)
