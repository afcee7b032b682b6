/* A frame on paper: shapes where they are few, and its image where they are not. */
#pragma once

#include "render/frame.h"

/* Whether its planned arrows and joins suit a vector format. */
bool lv_frame_has_few_marks(const LvFrame *frame);

/* The plot of its own layout, without text. */
void lv_frame_print(const LvFrame *frame, cairo_t *cr);
