/* What lies under the pointer. */
#pragma once

#include "render/frame.h"

typedef enum {
  LV_HIT_CONTAINER, /* a label, or a stretch of a row with no data */
  LV_HIT_CALL,
  LV_HIT_SHARES, /* a pixel that holds several calls or containers */
  LV_HIT_LINK,
  LV_HIT_EVENT,
  LV_HIT_COUNTER,
  LV_HIT_RATE, /* the strip of messages */
} LvHitKind;

/* One line of a tooltip. Both texts are plain, not markup. */
typedef struct {
  char *label;
  char *value;
  LvColor color; /* a swatch for the label, or 0 */
} LvHitLine;

/* Read the members directly. */
typedef struct {
  LvHitKind kind;
  char *title;    /* plain text */
  LvColor color;  /* a swatch for the title, or 0 */
  GArray *lines;  /* of LvHitLine */
  LvId container; /* or LV_NONE */
  LvTime from;    /* what it covers; equal for an instant */
  LvTime to;
  GArray *links; /* of LvLink: the link itself, or the call's messages */
} LvHit;

/* NULL where there is nothing. Quick enough for each motion of the pointer. */
LvHit *lv_hit_test(const LvFrame *frame, double x, double y);
void lv_hit_free(LvHit *hit);

/* The title, then "label: value" for each line. */
char *lv_hit_dup_text(const LvHit *hit);

/* Outlines it and draws its messages in full, on top of lv_timeline_draw with the same layout. */
void lv_hit_draw(const LvHit *hit, const LvLayout *layout, cairo_t *cr);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvHit, lv_hit_free)
