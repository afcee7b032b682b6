/* The painted rows and arrows of one layout: the part of a picture that reads the records. */
#pragma once

#include <gio/gio.h>

#include "render/layout.h"

/* How the links in view are drawn, which follows from their density. */
typedef enum {
  LV_ARROWS_NONE, /* there are none, or they are switched off */
  LV_ARROWS_SINGLE,
  LV_ARROWS_BUNDLES,
  LV_ARROWS_RATE, /* only the strip above the rows */
} LvArrowStyle;

/* Any thread may call it; it uses all cores. Returns NULL only if cancelled. */
LvFrame *lv_frame_paint(LvLayout *layout, GCancellable *cancellable);
void lv_frame_free(LvFrame *frame);

/* The one it was painted for. */
LvLayout *lv_frame_layout(const LvFrame *frame);

/* Makes it the frame of `layout`, if that would be painted alike: the two differ only in what is
 * drawn over or around a frame, such as the selection or the place of another run. */
bool lv_frame_adopt_layout(LvFrame *frame, LvLayout *layout);

LvArrowStyle lv_frame_arrow_style(const LvFrame *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvFrame, lv_frame_free)
