/* What the window and `loomview-loader PATH LOCALEDIR` agree on. */
#pragma once

/* The descriptors that the loader inherits. Standard output is left to the readers' libraries. */
enum {
  LV_LOADER_STORE_FD = 3,  /* an empty file to fill with the trace */
  LV_LOADER_REPORT_FD = 4, /* a pipe for the reports */
};

/* A report is a line: one of these letters, then a text escaped by g_strescape. */
typedef enum {
  LV_REPORT_PROGRESS = 'p',  /* steps done, of LV_PROGRESS_STEPS */
  LV_REPORT_CANDIDATE = 'c', /* one of the traces in a folder that holds several */
  /* The last report is one of: */
  LV_REPORT_LOADED = 'L',    /* the file that was read */
  LV_REPORT_AMBIGUOUS = 'A', /* the user has to choose among the candidates */
  LV_REPORT_FAILED = 'F',    /* the message */
} LvReport;

/* Few enough that all fit in the pipe while the window is still starting. */
#define LV_PROGRESS_STEPS 200
