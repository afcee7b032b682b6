#pragma once

#include "render/arrows.h"
#include "render/joins.h"
#include "render/message-rate.h"

struct LvFrame {
  LvLayout *layout;
  cairo_surface_t *image; /* of the plot */
  GArray *labels;         /* of LvStateLabel */
  LvArrows arrows[LV_N_LINK_CLASSES];
  LvJoins joins;
  LvMessageRate rate;
  GArray *trail;       /* of LvTrailPiece */
  GArray *match_marks; /* or NULL */

  /* For vector formats. */
  GArray *blocks;        /* in place of the image; or NULL */
  bool has_vector_marks; /* the image lacks all that lies on the states */
};

/* Only counts and plans the messages, as a frame of this layout would. */
LvArrowStyle lv_frame_foresee_messages(const LvLayout *layout, uint64_t *n_messages);

/* All that lies on the states but their names, which are added to `labels`. */
void lv_frame_paint_marks(const LvFrame *frame, const LvRaster *raster, GArray *labels);

/* Moves and stretches it from its own layout to `layout`. */
void lv_frame_draw(const LvFrame *frame, const LvLayout *layout, cairo_t *cr);
