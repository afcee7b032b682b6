/* A temporary folder for the files that a target reads, which goes with the process. */
#pragma once

#include "model/trace.h"

/* The paths are valid until the process ends. */
const char *workroom_path(const char *name);
const char *workroom_write(const char *name, GBytes *content);

/* Writes the file `name` from that of cases/. */
const char *workroom_copy_case(const char *name, const char *case_path);

/* NULL if it is refused. */
LvTrace *workroom_load(const char *path);
