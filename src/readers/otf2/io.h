/* Operations on files. */
#pragma once

#include "session.h"

void otf_listen_to_io(OTF2_EvtReaderCallbacks *callbacks);

/* Ends `cursor->io` now. */
void otf_close_io(OtfCursor *cursor);
