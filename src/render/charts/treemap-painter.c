#include "render/charts/treemap-painter.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/container-groups.h"
#include "analysis/names.h"
#include "render/charts/plot-pen.h"
#include "render/charts/squarify.h"
#include "render/text.h"

/* In square pixels. The largest few of many siblings are drawn even when smaller, to stand out. */
#define LEAST_AREA 36.0
#define LEAST_AREA_OF_LARGEST 4.0
#define N_LARGEST 32

#define LABEL_HEIGHT 15.0
#define LABEL_PADDING 3.0
#define LEAST_LABEL_WIDTH 30.0
#define LEAST_GLYPH_WIDTH 4.0
#define LEAST_SHORTENED_WIDTH 64.0
#define LEAST_SLICE_WIDTH 1.5
#define OUTLINE_WIDTH 2.0
#define REST_FADING 0.35

typedef struct {
  LvRect box;
  uint32_t node;
  uint32_t n_rest;       /* it stands for so many of the node's last children; or 0 for the node */
  uint32_t parent;       /* an index into the places, or LV_NONE */
  uint32_t rank;         /* how many borders lie around it */
  LvRect tag;            /* its label as a branch, if that fits */
  uint32_t named_parent; /* the nearest ancestor with a tag, or LV_NONE */
  LvColor color;         /* at its middle */
} Place;

typedef struct {
  const LvTreemapPicture *picture;
  const LvChartSheet *sheet;
  cairo_t *cr;
  GArray *places; /* parents come first */
  PangoLayout *text;
} Painter;

static Place *place_at(const Painter *painter, uint32_t index) {
  return &g_array_index(painter->places, Place, index);
}

static const LvTreemapNode *node_of(const Painter *painter, const Place *place) {
  return lv_treemap_node(painter->picture->tree, place->node);
}

static bool is_branch(const Painter *painter, const Place *place) {
  const LvTreemapNode *node = node_of(painter, place);
  return place->n_rest == 0 && node->n_children > 0 && node->container == node->last;
}

static void place_children(const Painter *painter, uint32_t index) {
  const Place parent = *place_at(painter, index);
  const LvTreemapNode *node = node_of(painter, &parent);
  const LvTreemapNode *children = lv_treemap_node(painter->picture->tree, node->first_child);
  const double pixels = parent.box.width * parent.box.height;
  uint32_t n_shown = 0;
  while (n_shown < node->n_children &&
         (children[n_shown].amount / node->amount * pixels >=
              (n_shown < N_LARGEST ? LEAST_AREA_OF_LARGEST : LEAST_AREA) ||
          n_shown + 1 == node->n_children))
    n_shown++;
  const uint32_t n_rest = node->n_children - n_shown;
  g_autofree double *amounts = g_new0(double, n_shown + 1);
  g_autofree LvRect *boxes = g_new0(LvRect, n_shown + 1);
  for (uint32_t i = 0; i < node->n_children; i++)
    amounts[MIN(i, n_shown)] += children[i].amount;
  lv_squarify(amounts, n_shown + (n_rest > 0), parent.box, boxes);
  for (uint32_t i = 0; i < n_shown + (n_rest > 0); i++) {
    const Place place = {.box = boxes[i],
                         .node = i < n_shown ? node->first_child + i : parent.node,
                         .n_rest = i < n_shown ? 0 : n_rest,
                         .parent = index,
                         .rank = parent.rank + (node->n_children > 1)};
    g_array_append_val(painter->places, place);
  }
}

/* On the screen, edges lie between pixels. */
static LvRect snap(const Painter *painter, LvRect box) {
  return painter->sheet->is_vector ? box : lv_plot_snap(box, painter->sheet);
}

static void fill(const Painter *painter, LvRect box, LvColor color, double alpha) {
  const LvRect snapped = snap(painter, box);
  if (snapped.width > 0 && snapped.height > 0)
    lv_color_fill(painter->cr, snapped, color, alpha);
}

/* Hairlines would pass for borders, so their room goes to the other keys. Returns what is left. */
static double drop_thin_slices(double *sums, uint32_t n_keys, double width) {
  double total = 0;
  double most = 0;
  for (uint32_t key = 0; key < n_keys; key++) {
    total += sums[key];
    most = fmax(most, sums[key]);
  }
  const double least = fmin(most, total * LEAST_SLICE_WIDTH / width);
  double left = 0;
  for (uint32_t key = 0; key < n_keys; key++) {
    sums[key] = sums[key] >= least ? sums[key] : 0;
    left += sums[key];
  }
  return left;
}

/* Keys run from left to right in every box, so that boxes compare at a glance. */
static void paint_box(const Painter *painter, Place *place) {
  const LvTreemapNodes *tree = painter->picture->tree;
  const LvTreemapNode *node = node_of(painter, place);
  const uint32_t end = place->n_rest > 0 ? node->first_child + node->n_children : place->node + 1;
  double sums[LV_TREEMAP_MOST_KEYS] = {0};
  lv_treemap_nodes_sum(tree, end - MAX(place->n_rest, 1), end, sums);
  const double total = drop_thin_slices(sums, tree->n_keys, place->box.width);

  LvRect slice = place->box;
  for (uint32_t key = 0; key < tree->n_keys; key++) {
    if (sums[key] == 0)
      continue;
    slice.width = sums[key] / total * place->box.width;
    LvColor color = painter->picture->keys[key].color;
    if (place->n_rest > 0)
      color = lv_color_mix(color, painter->sheet->inks->background, REST_FADING);
    else
      lv_spots_add(painter->sheet->spots, (LvSpot){LV_TREEMAP_LEAF, place->node, key, slice});
    if (slice.x <= place->box.x + place->box.width / 2)
      place->color = color;
    fill(painter, slice, color, 1);
    slice.x += slice.width;
  }
  if (place->n_rest > 0)
    lv_spots_add(painter->sheet->spots,
                 (LvSpot){LV_TREEMAP_REST, place->node, place->n_rest, place->box});
}

/* At the left and the top, where a sibling lies. Outer levels get wider ones. */
static void paint_border(const Painter *painter, const Place *place) {
  const LvRect box = place->box;
  const LvRect outer = place_at(painter, place->parent)->box;
  const double side = sqrt(box.width * box.height);
  const double most = !is_branch(painter, place) ? 1 : place->rank <= 1 ? 4 : 2;
  const double width = CLAMP(floor(side / 12), 1, most);
  const double alpha = side < 12 && !is_branch(painter, place) ? 0.45 : 1;
  const double before = floor(width / 2);
  const LvColor ink = painter->sheet->inks->background;
  if (box.x > outer.x + 0.5)
    fill(painter, (LvRect){box.x - before, box.y, width, box.height}, ink, alpha);
  if (box.y > outer.y + 0.5)
    fill(painter, (LvRect){box.x, box.y - before, box.width, width}, ink, alpha);
}

char *lv_treemap_dup_rest_label(uint32_t n) {
  g_autofree char *count = lv_format_count(n);
  return g_strdup_printf(ngettext("%s smaller one", "%s smaller ones", n), count);
}

/* Returns the label's width, or 0 if it does not fit into `room`. */
static double set_label(const Painter *painter, const Place *place, double room) {
  const LvTreemapPicture *picture = painter->picture;
  if (room < LEAST_LABEL_WIDTH)
    return 0;
  const LvContainerGroup group = lv_treemap_node_group(node_of(painter, place));
  const LvId id = group.first_branch;
  const Place *parent = place->parent != LV_NONE ? place_at(painter, place->parent) : NULL;
  const bool is_parent_named = parent != NULL && parent->tag.width > 0;
  g_autofree char *label =
      place->n_rest > 0 ? lv_treemap_dup_rest_label(place->n_rest)
      : is_parent_named && id == group.last_branch
          ? lv_name_dup_printable(
                lv_trace_string(picture->trace, picture->trace->containers[id].name))
          : lv_container_group_dup_label(picture->trace, picture->shared_names, &group);
  if (room >= LEAST_SHORTENED_WIDTH && place->box.height >= 2 * LABEL_HEIGHT)
    return lv_text_set(painter->text, label, room - LABEL_PADDING);
  if ((double)g_utf8_strlen(label, -1) * LEAST_GLYPH_WIDTH > room)
    return 0;
  const double width = lv_text_set(painter->text, label, -1);
  return width <= room ? width : 0;
}

static bool overlap(LvRect a, LvRect b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static bool is_free(const Painter *painter, const Place *place, LvRect label) {
  for (uint32_t i = place->named_parent; i != LV_NONE; i = place_at(painter, i)->named_parent)
    if (overlap(label, place_at(painter, i)->tag))
      return false;
  return true;
}

/* In its top left corner, after the tags of its ancestors. */
static void tag_branch(const Painter *painter, Place *place) {
  const LvRect box = place->box;
  LvRect tag = {box.x, box.y, 1, LABEL_HEIGHT};
  const LvRect before =
      place->named_parent != LV_NONE ? place_at(painter, place->named_parent)->tag : (LvRect){0};
  if (box.y < before.y + before.height && box.x < before.x + before.width)
    tag.x = before.x + before.width;
  if (box.height < 2.5 * LABEL_HEIGHT)
    return;
  const double width = set_label(painter, place, box.x + box.width - tag.x - 3 * LABEL_PADDING);
  tag.width = width + 3 * LABEL_PADDING;
  if (width == 0 || !is_free(painter, place, tag))
    return;
  place->tag = tag;
  fill(painter, tag, painter->sheet->inks->background, 1);
  lv_color_set_source(painter->cr, painter->sheet->inks->text, 1);
  lv_text_draw(painter->text, painter->cr, tag.x + 1.5 * LABEL_PADDING, tag.y + LABEL_HEIGHT / 2);
  lv_spots_add(painter->sheet->spots, (LvSpot){LV_TREEMAP_BRANCH, place->node, LV_NONE, tag});
}

/* In its middle, or else at its foot. */
static void label_box(const Painter *painter, const Place *place) {
  const LvRect box = place->box;
  const double width =
      box.height >= LABEL_HEIGHT ? set_label(painter, place, box.width - LABEL_PADDING) : 0;
  LvRect label = {box.x + (box.width - width) / 2, box.y + (box.height - LABEL_HEIGHT) / 2, width,
                  LABEL_HEIGHT};
  if (width > 0 && !is_free(painter, place, label))
    label.y = box.y + box.height - LABEL_HEIGHT;
  if (width == 0 || !is_free(painter, place, label))
    return;
  lv_color_set_source(painter->cr, lv_color_ink_on(place->color), 1);
  lv_text_draw(painter->text, painter->cr, label.x, label.y + LABEL_HEIGHT / 2);
}

/* The box that holds the marked container. */
static void outline_marked(const Painter *painter) {
  const LvContainer *containers = painter->picture->trace->containers;
  const uint32_t position = containers[painter->picture->marked].position;
  for (guint i = painter->places->len - 1; i > 0; i--) {
    const Place *place = place_at(painter, i);
    const LvContainer *container = &containers[node_of(painter, place)->container];
    const LvContainer *last = &containers[node_of(painter, place)->last];
    if (place->n_rest > 0 || position < container->position ||
        position > last->position + last->n_descendants ||
        (!is_branch(painter, place) && position != container->position &&
         node_of(painter, place)->container ==
             node_of(painter, place_at(painter, place->parent))->container))
      continue;
    const LvRect box = snap(painter, place->box);
    lv_color_set_source(painter->cr, painter->sheet->inks->text, 1);
    cairo_set_line_width(painter->cr, OUTLINE_WIDTH);
    cairo_rectangle(painter->cr, box.x, box.y, box.width, box.height);
    cairo_stroke(painter->cr);
    return;
  }
}

void lv_treemap_paint(const LvTreemapPicture *picture, const LvChartSheet *sheet, LvRect area,
                      cairo_t *cr) {
  if (area.width < 1 || area.height < 1 || picture->tree->nodes->len == 0)
    return;
  g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE);
  const Painter painter = {picture, sheet, cr, places, text};
  g_array_append_vals(places, &(Place){.box = area, .parent = LV_NONE, .named_parent = LV_NONE}, 1);
  for (guint i = 0; i < places->len; i++) {
    if (is_branch(&painter, place_at(&painter, i)))
      place_children(&painter, i);
    else
      paint_box(&painter, place_at(&painter, i));
  }
  for (guint i = 1; i < places->len; i++)
    paint_border(&painter, place_at(&painter, i));
  for (guint i = 0; i < places->len; i++) {
    Place *place = place_at(&painter, i);
    if (i > 0)
      place->named_parent = place_at(&painter, place->parent)->tag.width > 0
                                ? place->parent
                                : place_at(&painter, place->parent)->named_parent;
    if (!is_branch(&painter, place))
      label_box(&painter, place);
    else if (place->rank > 0 && node_of(&painter, place)->n_children > 1)
      tag_branch(&painter, place);
  }
  if (picture->marked != LV_NONE)
    outline_marked(&painter);
}
