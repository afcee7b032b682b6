/* Reads the events of all locations, on all cores, with one file open on each. */
#pragma once

#include "session.h"

/* Stops early if the load is cancelled. */
void otf_read_locations(OtfSession *session);
