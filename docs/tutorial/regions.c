#include "regions.h"

#include <otf2/otf2.h>
#include <time.h>

/* From libeztrace-lib, for which Debian has no headers. */
extern _Thread_local OTF2_EvtWriter *evt_writer;
extern uint64_t first_timestamp;
int ezt_otf2_register_function(const char *name);

static OTF2_RegionRef ids[N_REGIONS];

static OTF2_TimeStamp now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec - first_timestamp;
}

void regions_define(void) {
  ids[COMPUTE] = ezt_otf2_register_function("compute");
  ids[WRITE_OUTPUT] = ezt_otf2_register_function("write_output");
  ids[FINISH_OUTPUT] = ezt_otf2_register_function("finish_output");
  ids[BARRIER] = ezt_otf2_register_function("pthread_barrier_wait");
}

void region_enter(Region region) {
  OTF2_EvtWriter_Enter(evt_writer, NULL, now(), ids[region]);
}

void region_leave(Region region) {
  OTF2_EvtWriter_Leave(evt_writer, NULL, now(), ids[region]);
}
