/* A trace's names as people see and type them. Results are plain text, not markup, and the caller
 * frees them. Any thread may call these. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Whether a character steers a terminal, breaks the line or reorders the text around it. */
bool lv_name_is_control(gunichar c);

/* Whether all of `text` is ASCII and none is such a character, as in most names. */
bool lv_name_is_plain(const char *text);

/* Appends valid UTF-8 with each such character as an escape like "\x1b", but for the ASCII ones
 * in `kept`. */
void lv_name_append_printable(GString *out, const char *name, const char *kept);

/* In bytes. Laying out text costs by its length, and nobody reads more. */
#define LV_LONGEST_SHOWN 10000

/* Any bytes as valid UTF-8, with all such characters escaped. A longer text than the above has
 * "…" for its middle. */
char *lv_name_dup_printable(const char *text);

/* The same with fewer bytes, for a label that wraps within words: that costs their square. */
char *lv_name_dup_wrappable(const char *text);

/* The same, with a C++ or Fortran symbol demangled. */
char *lv_name_dup_display(const char *name);
void lv_name_append_display(GString *out, const char *name);

/* In any case. `prefix` is ASCII in lower case, and not empty. */
static inline bool lv_name_begins_with(const char *name, const char *prefix) {
  return (*name | ' ') == *prefix && g_ascii_strncasecmp(name, prefix, strlen(prefix)) == 0;
}

/* Whether `name` is `glob` itself, or matches its *, ? and […]. A backslash is an ordinary
 * character. */
bool lv_name_matches(const char *name, const char *glob);

/* The spelling in which case makes no difference. */
char *lv_name_dup_folded(const char *name);

/* Whether a search finds `name`, raw or as displayed and in any case: `folded` is part of it, or a
 * glob for all of it. */
bool lv_name_is_found(const char *name, const char *folded);

/* The terminal cells that one line of valid UTF-8 takes. */
size_t lv_text_width(const char *text);
