/* MPI's point-to-point messages. */
#pragma once

#include "session.h"

void otf_listen_to_messages(OTF2_EvtReaderCallbacks *callbacks);

/* Ends `cursor->send` now. */
void otf_close_send(OtfCursor *cursor);
