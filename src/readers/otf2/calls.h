/* A location's call stack: regions, their parameters, samples and the tracer's flushes. */
#pragma once

#include "session.h"

void otf_listen_to_calls(OTF2_EvtReaderCallbacks *callbacks);

/* An undefined one is reported, and gets a stand-in. */
const OtfRegion *otf_region(OtfCursor *cursor, OTF2_RegionRef id);

/* As lv_builder_admits_walk. Past its limit, the next record stops the reading. */
void otf_count_walk(OtfCursor *cursor, uint64_t n_calls);

void otf_enter(OtfCursor *cursor, LvId value, LvCategory category, LvId attributes);

/* Leaves all calls above the lowest `depth`. */
void otf_unwind(OtfCursor *cursor, uint32_t depth);

/* The innermost call, if it is one of MPI or I/O; else NULL. */
const OtfFrame *otf_library_call(const OtfCursor *cursor);

/* At a location's end. Calls still open are a problem only if `is_whole`. */
void otf_finish_calls(OtfCursor *cursor, bool is_whole);
