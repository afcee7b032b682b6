/* One-sided transfers, which is also how Score-P records copies between host and device. */
#pragma once

#include "session.h"

void otf_listen_to_one_sided(OTF2_EvtReaderCallbacks *callbacks);
