/* The overlays' switches, and "Why is this waiting?". */
#pragma once

#include "ui/trace-page.h"

/* Draws the chain of a stop that has a wait, zoomed to fit, and lists it in Details. */
void lv_explain_stop(LvTracePage *page, uint32_t stop);
