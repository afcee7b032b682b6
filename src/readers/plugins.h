/* The reader plugins: those in LOOMVIEW_READER_PATH, then those installed with the library. */
#pragma once

#include "readers/reader.h"

/* Loads them on first use. The list ends with NULL. A plugin that cannot be used is named on
 * standard error, with the reason. */
const LvReader *const *lv_plugins_readers(void);

/* The folder of libloomview, wherever it was built or installed. */
char *lv_plugins_dup_library_folder(void);
