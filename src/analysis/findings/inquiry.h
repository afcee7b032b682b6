/* What the detectors of findings share. The mean thread's time is divided into accounts, and each
 * wait goes to the account of what caused it. A finding draws on one account, so none overlap.
 * What holds up a master outside parallel regions holds up its whole team. */
#pragma once

#include "analysis/efficiency/run-times.h"
#include "analysis/findings/findings.h"
#include "analysis/waiting/clocks.h"
#include "analysis/waiting/delay-costs.h"

/* The shares of the run's duration from which a finding is made: for what has one culprit, and for
 * what every parallel program has some of. */
#define LV_NOTABLE_SHARE 0.05
#define LV_LARGE_SHARE 0.10

typedef enum {
  LV_ACCOUNT_WORK, /* its own time is only that of masters outside parallel regions */
  LV_ACCOUNT_MPI,
  LV_ACCOUNT_STARTUP,
  LV_ACCOUNT_IO,
  LV_ACCOUNT_OVERHEAD,
  LV_ACCOUNT_IDLE, /* from here on, states may have work nested in them */
  LV_ACCOUNT_RUNTIME,
  LV_ACCOUNT_OTHER,
  LV_N_ACCOUNTS,
} LvAccountKind;

/* Times are ticks of the mean thread. */
typedef struct {
  double own;    /* in its states, without the waits */
  double caused; /* the waiting that those cause */
  LvId path;     /* the one with the most time, or LV_NONE */
} LvAccount;

typedef struct {
  LvTrace *trace;
  LvScope whole;
  LvTime duration;
  const LvTrace *recorded;
  const LvClocks *clocks; /* of the recorded trace */
  GCancellable *cancellable;
  LvFindings *findings;

  LvRunTimes times;
  const LvWaitStates *waits;
  const LvDelayCosts *causes; /* NULL where there is too little waiting to matter */
  double cost_weight;         /* turns a delay cost into ticks of the mean thread */
  uint8_t *account_of;        /* an LvAccountKind for each call path */
  bool *is_in_region;         /* likewise */

  /* Ticks of the mean thread. */
  LvAccount accounts[LV_N_ACCOUNTS];
  double waiting;
  double idle_in_io;         /* while the master does I/O, which also counts as serial work */
  double claimed_in_regions; /* the accounts' part of what parallel regions lose */
} LvInquiry;

/* Fills the members from `times` on. */
bool lv_inquiry_measure(LvInquiry *inquiry, GError **error);
void lv_inquiry_clear(LvInquiry *inquiry);

static inline bool lv_inquiry_reaches(const LvInquiry *inquiry, double ticks, double share) {
  return ticks > 0 && ticks >= share * (double)inquiry->duration;
}

/* By how much a replay with this change is shorter; 0 if it is not, or cannot be made. */
double lv_inquiry_replay(const LvInquiry *inquiry, const char *change);

/* Words for a summary. */
char *lv_inquiry_dup_share(const LvInquiry *inquiry, double ticks);
char *lv_inquiry_dup_state(const LvInquiry *inquiry, LvId path);

/* The result, which has no evidence yet, is valid until the next is added. */
LvFinding *lv_inquiry_add(LvInquiry *inquiry, LvFindingKind kind, double ticks, const char *format,
                          ...) G_GNUC_PRINTF(4, 5);

/* `option` is "name=text", or NULL. */
void lv_finding_set_chart(LvFinding *finding, const char *chart, const char *option);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvInquiry, lv_inquiry_clear)
