/* A text file written field by field. printf would take most of the generator's time. */
#pragma once

#include "run.h"

typedef struct SimOutput SimOutput;

SimOutput *sim_output_open(const char *path, GError **error);

/* Frees `output`, and reports the first write that failed. */
gboolean sim_output_close(SimOutput *output, GError **error);

/* Goes back to the start, to write over it. FALSE for a pipe. */
gboolean sim_output_rewind(SimOutput *output);

void sim_output_text(SimOutput *output, const char *text);
void sim_output_printf(SimOutput *output, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These write `prefix` and then the number. */
void sim_output_integer(SimOutput *output, const char *prefix, guint64 value);
void sim_output_seconds(SimOutput *output, const char *prefix, SimTime time);

/* A JSON member with the path of a rank, and a comma. */
void sim_output_container(SimOutput *output, const char *column, guint rank);
