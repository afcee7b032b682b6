/* Undo and redo of a page's views. It tells one step from the next by the input that causes a
 * change, so those who set the view need not know of it. */
#pragma once

#include "ui/trace-page.h"

/* Once the page has its coupling. It lasts as long as the page. */
void lv_undo_attach(LvTracePage *page);
