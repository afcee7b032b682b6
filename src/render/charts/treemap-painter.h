/* Lays out and paints a treemap. Borders and labels lie over the boxes and take no room, so areas
 * are exactly proportional. Siblings that are too small to see share one box. */
#pragma once

#include "render/charts/plots.h"
#include "render/charts/treemap-nodes.h"

/* The `plot` of its spots. Their `item` is a node. */
enum {
  LV_TREEMAP_LEAF,   /* `part` is a key */
  LV_TREEMAP_REST,   /* the node's last `part` children */
  LV_TREEMAP_BRANCH, /* its label */
};

typedef struct {
  const LvTreemapNodes *tree;
  const LvTrace *trace;
  const bool *shared_names; /* of lv_container_names_find_shared */
  const LvPlotKey *keys;
  LvId marked; /* a container to outline, or LV_NONE */
} LvTreemapPicture;

void lv_treemap_paint(const LvTreemapPicture *picture, const LvChartSheet *sheet, LvRect area,
                      cairo_t *cr);

/* "1,234 smaller ones" */
char *lv_treemap_dup_rest_label(uint32_t n);
