/* An analysis turns a scope of a trace into a table. It describes itself once, here; its command
 * and its options come from that. To add one, define an LvAnalysis and list it in analysis.c. */
#pragma once

#include <gio/gio.h>

#include "analysis/scope.h"
#include "analysis/table.h"

#define LV_ANALYSIS_MAX_OPTIONS 8

/* A choice among words. */
typedef struct {
  const char *name;           /* as in --by */
  const char *summary;        /* marked with N_ */
  const char *const *choices; /* ending with NULL; the first is the default */
} LvAnalysisOption;

typedef struct {
  LvTrace *trace;
  const LvScope *scope;
  unsigned choices[LV_ANALYSIS_MAX_OPTIONS]; /* for each option, an index into its `choices` */
  GCancellable *cancellable;                 /* may be NULL */
} LvQuery;

typedef struct {
  const char *name;                                  /* its command */
  const char *summary;                               /* marked with N_ */
  LvAnalysisOption options[LV_ANALYSIS_MAX_OPTIONS]; /* unused ones have no name */

  /* Any thread may call it. The largest row comes first. */
  LvTable *(*run)(const LvQuery *query, GError **error);
} LvAnalysis;

/* Ends with NULL. */
extern const LvAnalysis *const lv_analyses[];

/* Or NULL. */
const LvAnalysis *lv_analysis_find(const char *name);
