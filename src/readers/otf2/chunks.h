/* Checks a file's framing before libotf2 sees it. The library takes a short read for a whole chunk,
 * and then decodes stale bytes for ever. */
#pragma once

#include "model/basics.h"

typedef enum {
  OTF_FILE_MISSING, /* or empty, or unreadable */
  OTF_FILE_CUT,
  OTF_FILE_WHOLE,
} OtfFileState;

typedef struct {
  OtfFileState state;
  uint64_t most_records; /* that are safe to ask for */
} OtfFileCheck;

OtfFileCheck otf_check_global_definitions(const char *path);
OtfFileCheck otf_check_events(const char *path, uint64_t chunk_size);

/* Also takes them for cut if a mapping table announces more entries than it
 * holds: the library's allocation for those may wrap around, and it then writes past the end. */
OtfFileCheck otf_check_local_definitions(const char *path);

/* Whether the anchor has room for the properties that it announces. The library allocates for them
 * all, and takes seconds to free them again. */
bool otf_check_anchor(const char *head, size_t length);
