/* Writes the view of a page's run, or of all that it compares, to a file, and takes one back. */
#pragma once

#include "ui/trace-page.h"

bool lv_page_can_save_view(LvTracePage *page, GError **error);

/* The runs' bookmarks then count as saved. */
bool lv_page_save_view(LvTracePage *page, const char *path, GError **error);

/* Gives a page's run `view`, to which it adds the run's own bookmarks. */
void lv_run_take_saved_view(LvDocument *document, LvView *view);
