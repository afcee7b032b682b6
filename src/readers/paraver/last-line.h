/* A last line without its line end is either whole, as an editor saved it, or cut. */
#pragma once

#include "session.h"

/* Asked once all earlier lines are applied. It is whole if the records reach the header's end, and
 * its last number cannot be the beginning of another. */
bool prv_last_record_is_whole(const PrvSession *session, const PrvRecord *record, LvToken line);
