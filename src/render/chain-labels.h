/* Names the containers of a chain of waits beside rows that are too thin to each have a label. */
#pragma once

#include <pango/pangocairo.h>

#include "render/layout.h"

#define LV_MAX_CHAIN_LABELS 8

/* Logical pixels. */
typedef struct {
  LvId container;
  bool is_cause;
  double row_y;
  double y; /* moved from there as far as its neighbours need */
} LvChainLabel;

typedef struct {
  LvChainLabel labels[LV_MAX_CHAIN_LABELS]; /* from the top */
  unsigned n;
  double line_height;
} LvChainLabels;

/* For the rows in sight; none without a chain. Of a long chain, both ends and evenly spaced steps
 * get one. */
LvChainLabels lv_chain_labels_place(const LvLayout *layout, double line_height);

/* Whether another line of text around `y` would touch one. */
bool lv_chain_labels_touch(const LvChainLabels *labels, double y);

/* Each with a line to its row. */
void lv_chain_labels_draw(const LvChainLabels *labels, const LvLayout *layout, PangoLayout *text,
                          cairo_t *cr);
