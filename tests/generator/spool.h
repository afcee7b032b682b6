/* Turns records that come in time order into one stream for each rank, through a temporary file.
 * Holds one block a rank in memory, and one descriptor in all. */
#pragma once

#include <glib.h>

typedef struct SimSpool SimSpool;

/* The file lies in `folder`, without a name. */
SimSpool *sim_spool_new(const char *folder, guint n_ranks, GError **error);

/* Frees `spool`, and reports the first write or read that failed. */
gboolean sim_spool_close(SimSpool *spool, GError **error);

void sim_spool_put(SimSpool *spool, guint rank, const guint64 *words, gsize n_words);

/* Starts reading what was put for `rank`. Nothing may be put afterwards. */
void sim_spool_rewind(SimSpool *spool, guint rank);

/* FALSE at the end of the rank's stream, or after a failure. */
gboolean sim_spool_take(SimSpool *spool, guint64 *words, gsize n_words);
