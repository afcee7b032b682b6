/* An analysis turns a scope of a trace into a table. It describes itself once, here; its command
 * and its options come from that. To add one, define an LvAnalysis and list it in analysis.c. */
#pragma once

#include <gio/gio.h>

#include "analysis/option.h"
#include "analysis/scope.h"
#include "analysis/table.h"

/* A further trace that an analysis sets beside the first. */
typedef struct {
  LvTrace *trace;
  LvScope scope;
} LvRun;

typedef enum {
  LV_CLOCKS_DEFAULT, /* as `corrects_clocks` says */
  LV_CLOCKS_RECORDED,
  LV_CLOCKS_CORRECTED,
} LvClockChoice;

/* It owns nothing. */
typedef struct {
  LvTrace *trace;
  const LvScope *scope;
  LvOptionValues options;
  const LvRun *others;
  size_t n_others;
  GCancellable *cancellable; /* may be NULL */
  LvClockChoice clocks;
  /* Once the clocks are chosen (waiting/clock-choice.h): the trace that was asked about, of which
   * `trace` may be the correction. NULL until then. */
  LvTrace *recorded;
} LvRequest;

typedef struct {
  const char *name;    /* its command */
  const char *summary; /* marked with N_ */
  LvOptionList options;
  bool takes_others;
  const LvOption *others_option; /* optional: it names them, as operands do */
  bool corrects_clocks;  /* unless told otherwise, it is given the trace with corrected times */
  bool writes_sentences; /* in its cells; CSV and JSON get them in English */

  /* Any thread may call it. The largest row comes first, unless the rows have an order of their
   * own, such as time. */
  LvTable *(*run)(const LvRequest *request, GError **error);
} LvAnalysis;

/* Ends with NULL. */
extern const LvAnalysis *const lv_analyses[];

/* Or NULL. */
const LvAnalysis *lv_analysis_find(const char *name);
