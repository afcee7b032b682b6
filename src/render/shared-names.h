/* The states, events and counters of several runs, each once however the runs spell it. It never
 * changes, so views share it, and it keeps no trace alive. */
#pragma once

#include "model/trace.h"

/* A name that wants a colour. */
typedef struct {
  const char *name;
  LvKind kind; /* LV_KIND_STATE, LV_KIND_EVENT or LV_KIND_COUNTER */
  LvCategory category;
  LvColor declared;  /* or 0 */
  bool is_prominent; /* it is in the first picture */
  bool is_type;      /* `id` is a type's, and otherwise a value's */
  LvId id;
} LvColoredName;

/* The names of one trace, which owns their texts: an index for each value, and then each type. */
typedef struct {
  const LvTrace *trace;
  size_t n_names;
  bool *is_state;     /* by value */
  bool *is_prominent; /* by string */
} LvColoredNames;

LvColoredNames lv_colored_names_list(const LvTrace *trace);
void lv_colored_names_clear(LvColoredNames *names);

/* False for one that is never drawn. */
bool lv_colored_names_get(const LvColoredNames *names, size_t index, LvColoredName *name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvColoredNames, lv_colored_names_clear)

typedef struct {
  LvColoredName first; /* as the first run that has it says */
  size_t run;          /* that one */
  GSList *spellings;   /* all of them */
} LvSharedName;

typedef struct LvSharedNames LvSharedNames;

LvSharedNames *lv_shared_names_new(const LvTrace *const *traces, size_t n_traces);

/* Both take NULL. */
LvSharedNames *lv_shared_names_ref(LvSharedNames *names);
void lv_shared_names_unref(LvSharedNames *names);

uint32_t lv_shared_names_count(const LvSharedNames *names);
const LvSharedName *lv_shared_names_get(const LvSharedNames *names, uint32_t index);

/* By any spelling. LV_NONE if no run has it. */
uint32_t lv_shared_names_find(const LvSharedNames *names, LvKind kind, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSharedNames, lv_shared_names_unref)
