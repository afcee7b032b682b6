/* Sorts a document's rows off the main thread. The order enters the view when it is ready. */
#pragma once

#include "ui/document.h"

/* Times are those of the visible range and the state types that show. `state` is a name, for
 * LV_SORT_STATE. */
void lv_row_sorter_sort(LvDocument *document, LvSortKind kind, LvId state);

/* Goes back to the trace's order. */
void lv_row_sorter_reset(LvDocument *document);
