/* What lasts from one run to the next. The keys are described in the schema, in data/. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* Not owned. Main thread only. */
GSettings *lv_settings_get(void);

/* Whether a key with choices has that one. */
bool lv_settings_has_choice(const char *key, const char *choice);
