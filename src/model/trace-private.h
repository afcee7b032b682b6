/* How a finished trace lies in its store. */
#pragma once

#include "trace.h"

/* Written last, so that a store whose builder died is refused. No text begins so. */
#define LV_TRACE_MAGIC 0x0a1a006d6f6f4c89U

typedef struct {
  LvRef items;
  uint32_t n_items;
} LvStoredTable;

/* At offset 0. */
typedef struct {
  uint64_t magic;
  LvTraceInfo info;
  LvStoredTable containers;
  LvStoredTable preorder;
  LvStoredTable types;
  LvStoredTable values;
  LvStoredTable paths;
  LvStoredTable tracks;
  LvStoredTable groups;
  LvStoredTable problems;
  LvStoredTable strings;
  LvStoredTable attribute_lists;
} LvTraceHeader;

/* A trace that reads `store` without owning it. */
LvTrace lv_trace_view(const uint8_t *store);
