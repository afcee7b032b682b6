/* Which counters to record next, as settings for Score-P and Extrae. */
#pragma once

#include "analysis/counters/metrics.h"

/* Adds notes with the settings for those of `metrics` that lack counters. The presets that are not
 * among them are only named, unless `is_full`. `counters` are the names of those that were
 * recorded. */
void lv_counters_advise(LvTable *table, const GPtrArray *metrics, const GPtrArray *counters,
                        bool is_full);
