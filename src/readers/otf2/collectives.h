/* Collective operations on communicators and windows. */
#pragma once

#include "session.h"

void otf_listen_to_collectives(OTF2_EvtReaderCallbacks *callbacks);

/* Writes those that `location` made on behalf of another thread. */
void otf_settle_collectives(OtfCursor *cursor, OtfLocation *location);
