/* The calls, time, bytes and bandwidth of each kind of I/O operation. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/io/io-crowd.h"

typedef enum {
  LV_IO_BY_OPERATION,
  LV_IO_BY_FILE,
  LV_IO_BY_CONTAINER,
  LV_IO_BY_PATH, /* with the columns "caller" and "path" */
  LV_IO_BY_TIME, /* the command's name for the table of io-crowd.h */
} LvIoGrouping;

extern const LvAnalysis lv_io_analysis;

/* A row for each operation in each group, the most time first. Fills `crowd` too, unless that is
 * NULL. */
LvTable *lv_io_measure(const LvRequest *request, LvIoGrouping grouping, LvIoCrowd *crowd,
                       GError **error);
