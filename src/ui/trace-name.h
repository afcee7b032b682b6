/* What a trace is called in titles and lists. */
#pragma once

/* The last part of lv_run_dup_naming_path, as plain text. */
char *lv_trace_dup_title(const char *file);

/* The last part of any path, as printable text. */
char *lv_file_dup_label(const char *path);
