#pragma once

#include "builder.h"
#include "records.h"

/* Numbers the collective and appends it, without a look at its time. */
void lv_collective_append(LvWriter *writer, LvTrackWriter *track, const LvCollective *collective);
