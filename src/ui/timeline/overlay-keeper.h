/* Has a canvas's overlays, and the waits that its descriptions tell, made off the main thread. */
#pragma once

#include "ui/timeline/canvas.h"

void lv_overlay_keeper_attach(LvCanvas *canvas);

/* Has the waits for descriptions made, once, unless that is costly. The canvas then gets a new
 * layout. */
void lv_canvas_want_waits(LvCanvas *canvas);

/* "Why is this waiting?": draws the chain of a call's wait, zoomed to fit, as soon as it is known,
 * and picks the call. It rings the bell if that has no wait. */
void lv_canvas_explain_call(LvCanvas *canvas, LvPick call);

/* The same for a stop of the trace's graph. */
void lv_canvas_explain_stop(LvCanvas *canvas, uint32_t stop);
