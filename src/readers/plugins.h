/* The reader plugins: those in LOOMVIEW_READER_PATH, then those installed with the library. */
#pragma once

#include "readers/reader.h"

/* Loads them on first use. The list ends with NULL. A plugin that cannot be used is named on
 * standard error, with the reason. */
const LvReader *const *lv_plugins_readers(void);

/* A sentence for each plugin that could not be used, each after a blank; or "". */
const char *lv_plugins_refusals(void);

/* The length of a file name without its compressor's ending. */
size_t lv_unpacked_name_length(const char *name);

/* In any case, and packed or not. */
bool lv_file_name_matches(const char *glob, const char *name);

/* Whether a file's name matches one of the reader's patterns. */
bool lv_reader_knows_name(const LvReader *reader, const char *name);

/* The folder of libloomview, wherever it was built or installed. */
char *lv_plugins_dup_library_folder(void);
