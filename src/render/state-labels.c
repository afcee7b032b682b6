#include "render/state-labels.h"

#include <math.h>

#include "analysis/names.h"
#include "render/text.h"

/* Logical pixels. */
#define MIN_SHORTENED_WIDTH 90.0
#define LABEL_PADDING 5.0
#define PLATE_PADDING 2.0 /* a name on stripes stands on a plate of its state's colour */

/* A name, shaped once for all of its labels. */
typedef struct {
  PangoLayout *text;
  char *string;
  double width;
} Name;

static void free_name(void *data) {
  Name *name = data;
  g_object_unref(name->text);
  g_free(name->string);
  g_free(name);
}

static const Name *find_name(GHashTable *names, const LvTrace *trace, LvId path, double size) {
  const LvValue *value = &trace->values[trace->paths[path].value];
  Name *name = g_hash_table_lookup(names, value);
  if (!name) {
    name = g_new(Name, 1);
    name->text = lv_text_new(size);
    name->string = lv_name_dup_display(lv_trace_string(trace, value->name));
    name->width = lv_text_set(name->text, name->string, -1);
    g_hash_table_insert(names, (void *)value, name);
  }
  return name;
}

/* Whether its text lies in the plot, clear of the fixed rows that cover it. */
static bool is_in_sight(const LvLayout *layout, uint32_t row, LvRect lane, double size) {
  const double middle = lane.y + lane.height / 2 - layout->plot.y;
  const double ceiling = lv_layout_row_ceiling(layout, row) / layout->scale;
  return middle < layout->plot.height + size && middle > (ceiling > 0 ? ceiling + size / 2 : -size);
}

/* Whether calls of its path are hatched in its row. */
static bool may_be_hatched(const LvLayout *layout, const LvStateLabel *label) {
  const LvWaitIndex *index = layout->overlays.index;
  const LvRow *row = &layout->rows->rows[label->row];
  const LvId container = lv_rows_track(layout->rows, layout->trace, row, 0)->container;
  for (uint32_t i = index ? index->first_list[container] : 0;
       index && i < index->first_list[container + 1]; i++)
    if (layout->palette->shown_path[index->lists[i].path] == label->path ||
        index->lists[i].path == label->path)
      return true;
  return false;
}

void lv_state_labels_draw(const GArray *labels, const LvLayout *layout, cairo_t *cr) {
  const double least = layout->is_paper ? LV_TEXT_SIZE : LV_MIN_LABELLED_HEIGHT;
  const bool labels_plain_rows = layout->bar_height >= least * layout->scale;
  const double height =
      (labels_plain_rows ? layout->bar_height : layout->lane_height) / layout->scale;
  if (labels->len == 0 || height < least)
    return;
  const double size = CLAMP(floor(height) - 4, LV_MIN_TEXT_SIZE, LV_SMALL_TEXT_SIZE);
  g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, free_name);
  g_autoptr(PangoLayout) shortened = lv_text_new(size);
  for (guint i = 0; i < labels->len; i++) {
    const LvStateLabel *label = &g_array_index(labels, LvStateLabel, i);
    const LvRect lane =
        lv_layout_lane_rect(layout, label->row, layout->trace->paths[label->path].depth);
    if (lane.height < least || !is_in_sight(layout, label->row, lane, size))
      continue;
    const double left = MAX(lv_layout_x_of(layout, label->from), lane.x);
    const double room =
        MIN(lv_layout_x_of(layout, label->to), lane.x + lane.width) - left - 2 * LABEL_PADDING;
    const Name *name = find_name(names, layout->trace, label->path, size);
    if (name->width > room && room < MIN_SHORTENED_WIDTH)
      continue;
    const double width =
        name->width > room ? lv_text_set(shortened, name->string, room) : name->width;
    const LvColor fill = lv_palette_path_color(layout->palette, label->path);
    const LvColor ink = lv_color_ink_on(fill);
    if (may_be_hatched(layout, label)) {
      const double plate = fmin(size + PLATE_PADDING, lane.height);
      lv_color_fill(cr,
                    (LvRect){round(left + LABEL_PADDING + (room - width) / 2 - PLATE_PADDING),
                             round(lane.y + (lane.height - plate) / 2),
                             round(width + 2 * PLATE_PADDING), plate},
                    lv_layout_tone(layout, fill), 1);
    }
    /* In the middle, away from the arrows that gather where calls begin and end. */
    lv_color_set_source(cr, lv_layout_tone(layout, ink), layout->is_paper ? 1 : 0.9);
    lv_text_draw(name->width > room ? shortened : name->text, cr,
                 left + LABEL_PADDING + (room - width) / 2, lane.y + lane.height / 2);
  }
}
