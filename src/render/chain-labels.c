#include "render/chain-labels.h"

#include <math.h>
#include <stdlib.h>

#include "render/chain-view.h"
#include "render/describing/describe-private.h"
#include "render/layout-private.h"
#include "render/text.h"

/* Logical pixels: the least between a name and the rows, and of that what the line leaves free. */
#define LEADER_ROOM 6.0
#define LEADER_GAP 2.0

static void add(LvChainLabels *self, const LvLayout *layout, LvId container, bool is_cause) {
  for (unsigned i = 0; i < self->n; i++)
    if (self->labels[i].container == container)
      return;
  double y = 0;
  if (lv_layout_y_of(layout, container, &y) && y >= layout->plot.y &&
      y <= layout->plot.y + layout->plot.height)
    self->labels[self->n++] = (LvChainLabel){container, is_cause, y, y};
}

static int compare_rows(const void *a, const void *b) {
  const LvChainLabel *first = a;
  const LvChainLabel *second = b;
  return (first->row_y > second->row_y) - (first->row_y < second->row_y);
}

static void push_down(LvChainLabels *self, double top) {
  for (unsigned i = 0; i < self->n; i++) {
    self->labels[i].y = fmax(self->labels[i].y, top + self->line_height / 2);
    top = self->labels[i].y + self->line_height / 2;
  }
}

static void push_up(LvChainLabels *self, double bottom) {
  for (unsigned i = self->n; i-- > 0;) {
    self->labels[i].y = fmin(self->labels[i].y, bottom - self->line_height / 2);
    bottom = self->labels[i].y - self->line_height / 2;
  }
}

/* Neighbours give way to each other equally. */
static void spread(LvChainLabels *self, LvRect plot) {
  LvChainLabels raised = *self;
  push_up(&raised, INFINITY);
  push_down(self, -INFINITY);
  for (unsigned i = 0; i < self->n; i++)
    self->labels[i].y = (self->labels[i].y + raised.labels[i].y) / 2;
  push_down(self, plot.y);
  push_up(self, plot.y + plot.height);
}

LvChainLabels lv_chain_labels_place(const LvLayout *layout, double line_height) {
  LvChainLabels self = {.line_height = line_height};
  const LvWaitChain *chain = layout->overlays.chain;
  const unsigned most = (unsigned)CLAMP(layout->plot.height / line_height, 0, LV_MAX_CHAIN_LABELS);
  if (!chain || most < 2)
    return self;
  /* The work comes first, since its container may also have waited. */
  for (unsigned i = most; i-- > 0;) {
    const guint step = (uint64_t)i * chain->stops->len / (most - 1);
    add(&self, layout, lv_chain_stretch_at(layout->overlays.waits, chain, step).container,
        step == chain->stops->len);
  }
  qsort(self.labels, self.n, sizeof *self.labels, compare_rows);
  spread(&self, layout->plot);
  return self;
}

bool lv_chain_labels_touch(const LvChainLabels *labels, double y) {
  for (unsigned i = 0; i < labels->n; i++)
    if (fabs(labels->labels[i].y - y) < labels->line_height)
      return true;
  return false;
}

void lv_chain_labels_draw(const LvChainLabels *labels, const LvLayout *layout, PangoLayout *text,
                          cairo_t *cr) {
  const double left = layout->tree.lefts[0];
  pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_MIDDLE);
  cairo_set_line_width(cr, 1);
  for (const LvChainLabel *label = labels->labels; label < labels->labels + labels->n; label++) {
    g_autofree char *name = lv_dup_short_container(layout->trace, label->container);
    const double width = lv_text_set(text, name, fmax(layout->plot.x - left - LEADER_ROOM, 0));
    lv_color_set_source(cr, label->is_cause ? layout->inks->warning : layout->inks->text, 1);
    lv_text_draw(text, cr, left, label->y);
    cairo_move_to(cr, left + width + LEADER_GAP, label->y);
    cairo_line_to(cr, layout->plot.x, label->row_y);
    cairo_stroke(cr);
  }
}
