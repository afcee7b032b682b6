/* The walk's one source of chance, and its record of what it did. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void chance_seed(guint32 seed);

/* From 0 to `n` - 1. */
int chance_below(gint64 n);

bool chance_one_in(int n);

/* The last line of what is printed is the step that the program did not survive. */
void tell(const char *kind, const char *what);

#define CHANCE_AMONG(items) ((items)[chance_below(G_N_ELEMENTS(items))])
