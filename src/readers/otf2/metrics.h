/* Metrics become counters: a class's on the location that records it, an instance's on its scope.
 */
#pragma once

#include "session.h"

struct OtfMeters *otf_meters_new(OtfSession *session);
void otf_meters_free(struct OtfMeters *meters);

/* After the last location: makes levels of those counters that are no running totals after all. */
void otf_meters_correct_modes(const OtfSession *session);

void otf_listen_to_metrics(OTF2_EvtReaderCallbacks *callbacks);
