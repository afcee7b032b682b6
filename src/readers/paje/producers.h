/* What particular tracers mean, where the format does not say. */
#pragma once

#include "names.h"

PajeLabel paje_read_link_label(const char *type_name, const char *label);

/* "StarPU" or "EZTrace", told by the names of the types; else NULL. Both write milliseconds. */
const char *paje_find_millisecond_producer(const PajeNames *names);

/* EZTrace calls a state "Sending", and names the MPI function only in its alias. */
LvCategory paje_category_of_alias(const char *alias);
