/* Writes the view of a page's run, or of all that it compares, to a file. */
#pragma once

#include "ui/trace-page.h"

bool lv_page_can_save_view(LvTracePage *page, GError **error);

/* The runs' bookmarks then count as saved. */
bool lv_page_save_view(LvTracePage *page, const char *path, GError **error);
