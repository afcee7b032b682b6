/* Finds the calls of link ends in formats that record only their times. */
#pragma once

#include "builder-private.h"

/* Writes all links of `trace`, which is complete but for its summaries, again with ties. Takes a
 * writer for each worker. */
void lv_link_ties_infer(const LvTrace *trace, LvWriter *const *writers);
