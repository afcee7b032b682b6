/* What the benchmarks share. */
#pragma once

#include <stdlib.h>

#include "readers/load.h"

/* The trace that is the program's one argument. It exits if there is none. */
static inline LvTrace *bench_load(int argc, char **argv) {
  if (argc != 2) {
    g_printerr("Usage: %s TRACE\n", argv[0]);
    exit(2);
  }
  g_autoptr(GError) error = NULL;
  LvTrace *trace = lv_load_trace(argv[1], NULL, &error);
  if (!trace) {
    g_printerr("%s\n", error->message);
    exit(1);
  }
  return trace;
}
