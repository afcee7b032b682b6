/* The options of analyses and charts, on the command line. */
#pragma once

#include "analysis/option.h"

typedef struct LvOptionEntries LvOptionEntries;

LvOptionEntries *lv_option_entries_new(void);
void lv_option_entries_free(LvOptionEntries *entries);

/* Options of one name share an entry. */
void lv_option_entries_add(LvOptionEntries *entries, LvOptionList options);

/* A command's own entries, as GOptionContext takes them. */
void lv_option_entries_add_plain(LvOptionEntries *entries, const GOptionEntry *plain);

/* For lv_invocation_parse; valid until more are added. */
const GOptionEntry *lv_option_entries_get(const LvOptionEntries *entries);

/* What was parsed, as LvOptionValues. NULL if a text fails its check, or if an option is not among
 * those that `owner`, a command or view, takes. */
GStrv lv_option_entries_dup_values(const LvOptionEntries *entries, LvOptionList taken,
                                   const char *owner, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvOptionEntries, lv_option_entries_free)
