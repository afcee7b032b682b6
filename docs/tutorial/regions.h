/* Puts the program's own routines into the trace. EZTrace 2.0 records only calls to libraries, so
 * this writes to its OTF2 archive as its modules do. The program must run under `eztrace`. */
#pragma once

typedef enum {
  COMPUTE,
  WRITE_OUTPUT,
  FINISH_OUTPUT,
  BARRIER,
  N_REGIONS
} Region;

void regions_define(void);
void region_enter(Region region);
void region_leave(Region region);
