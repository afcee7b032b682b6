/* What lies under the pointer, and the description of that or of a pick. */
#pragma once

#include "render/frame.h"
#include "render/pick.h"

typedef enum {
  LV_HIT_CONTAINER, /* a label, or a stretch of a row with no data */
  LV_HIT_CALL,
  LV_HIT_SHARES, /* a pixel that holds several calls or containers */
  LV_HIT_LINK,
  LV_HIT_EVENT,
  LV_HIT_COUNTER,
  LV_HIT_RATE, /* the strip of messages */
  LV_HIT_TRACE,
} LvHitKind;

/* One line of a description. The texts are plain, not markup. */
typedef struct {
  char *label;
  char *value;          /* NULL for a heading */
  LvColor color;        /* a swatch for the label, or 0 */
  LvPick target;        /* what the value leads to */
  char *source_file;    /* or NULL; the value names this place in the traced program */
  uint64_t source_line; /* from 1, or 0 if unknown */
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
  GArray *links;  /* of LvLink: the link itself, or the call's messages */
  LvPick pick;    /* what a click picks */
  LvPick back;    /* in a full description: the sender that it waited for */
  LvPick forward; /* the same: the receiver of the first message that it sent */
  bool has_wait;  /* a call whose wait it tells */
} LvHit;

/* NULL where there is nothing. Quick enough for each motion of the pointer. */
LvHit *lv_hit_test(const LvFrame *frame, double x, double y);
void lv_hit_free(LvHit *hit);

/* The title, then "label: value" for each line; a heading follows an empty line. */
char *lv_hit_dup_text(const LvHit *hit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvHit, lv_hit_free)
