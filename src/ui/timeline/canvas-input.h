/* The mouse, the touchpad and the arrow keys on a canvas. Other keys are in page-actions.h. */
#pragma once

#include "ui/timeline/canvas.h"

/* Before the canvas is realised. It lasts as long as the canvas. */
void lv_canvas_input_attach(LvCanvas *canvas);
