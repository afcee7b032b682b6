/* Forks, teams, created threads and locks. */
#pragma once

#include "session.h"

void otf_listen_to_threads(OTF2_EvtReaderCallbacks *callbacks);

/* Ends the teams and forks still open at a location's end. */
void otf_finish_threads(OtfCursor *cursor);
