/* What a trace is called in titles and lists. */
#pragma once

/* The path whose last part names the trace: the file, or its folder where the tracer gives every
 * run's file the same name. */
char *lv_trace_dup_naming_path(const char *file);

/* The last part of that, as plain text. */
char *lv_trace_dup_title(const char *file);
