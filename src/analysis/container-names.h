/* Containers as people name them, where many may share a name. */
#pragma once

#include "model/trace.h"

/* The LvIds of those with this path, or else with this name, in rising order. */
GArray *lv_containers_find(const LvTrace *trace, const char *text);

/* For each string, whether several containers have it as their name. */
bool *lv_container_names_find_shared(const LvTrace *trace);

/* Its name as the trace spells it, led by those of a few ancestors while that is `shared`. */
void lv_container_append_name(GString *out, const LvTrace *trace, const bool *shared,
                              LvId container);

/* The same, printable, and without the names that an only child adds. */
char *lv_container_dup_label(const LvTrace *trace, const bool *shared, LvId container);
