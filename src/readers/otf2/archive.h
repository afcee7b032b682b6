/* An archive's files, and libotf2's handles on them. */
#pragma once

#include <otf2/otf2.h>

#include "readers/reader.h"

typedef struct {
  char *definitions; /* the global ones */
  char *stem;        /* the folder of the locations */
  char *anchor;      /* as libotf2 is given it */
  char *links;       /* a temporary folder, where the archive's own names would not do; or NULL */
  char *crash_sentence;
  uint64_t event_chunk_size;
} OtfArchive;

bool otf_is_anchor(const char *head, size_t length);

/* The anchor that a .def or .evt file, or the folder of the latter, belongs to, or NULL. */
char *otf_find_anchor(const char *path);

/* Also gives the anchor's properties to the builder. Clear `archive` even if it fails. */
bool otf_archive_init(OtfArchive *archive, const LvLoad *load, GError **error);
void otf_archive_clear(OtfArchive *archive);

/* The calling thread's one handle, or NULL. libotf2 trusts what it reads, so a crash of that thread
 * is put down to the archive until the handle is closed. */
OTF2_Reader *otf_archive_open(const OtfArchive *archive);
void otf_archive_close(OTF2_Reader *reader);

/* The cause of libotf2's first failure on this thread since the previous call. */
const char *otf_take_failure(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OTF2_Reader, otf_archive_close)
