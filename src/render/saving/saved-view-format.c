#include "render/saving/saved-view-format.h"

#include "render/charts/chart.h"

#define MAX_ROW_HEIGHT 1e4
#define MAX_SCROLL 1e12

static const char *const kinds[] = {[LV_KIND_CONTAINER] = "container",
                                    [LV_KIND_STATE] = "state",
                                    [LV_KIND_EVENT] = "event",
                                    [LV_KIND_COUNTER] = "counter",
                                    [LV_KIND_LINK] = "link",
                                    [LV_KIND_COLLECTIVE] = "collective",
                                    [LV_KIND_IO] = "io",
                                    NULL};

/* An element that is written only if it `is_needed`. */
static xmlNode *optional_child(LvXml *xml, xmlNode *parent, const char *name, bool is_needed) {
  return xml->is_reading || is_needed ? lv_xml_child(xml, parent, name) : NULL;
}

static void exchange_name(LvXml *xml, xmlNode *node, char **name) {
  lv_xml_text(xml, node, "name", name);
  lv_xml_require(xml, node, "name", *name != NULL);
}

static void exchange_nth(LvXml *xml, xmlNode *node, uint32_t *nth) {
  if (xml->is_reading || *nth > 1)
    lv_xml_count(xml, node, "nth", nth, 1);
}

static void exchange_span(LvXml *xml, xmlNode *node, LvTime *from, LvTime *to) {
  lv_xml_integer(xml, node, "from", from, -INT64_MAX);
  lv_xml_integer(xml, node, "to", to, *from);
  lv_xml_require(xml, node, "to", *to >= *from);
}

/* Time */

static void exchange_bookmarks(LvXml *xml, xmlNode *time, LvBookmarks **list) {
  if (!xml->is_reading) {
    for (uint32_t i = 0; i < lv_bookmarks_count(*list); i++) {
      LvBookmark bookmark = *lv_bookmarks_get(*list, i);
      xmlNode *node = lv_xml_child(xml, time, "bookmark");
      exchange_name(xml, node, &bookmark.name);
      exchange_span(xml, node, &bookmark.from, &bookmark.to);
    }
    return;
  }
  for (xmlNode *node = lv_xml_child(xml, time, "bookmark"); node; node = lv_xml_next(node)) {
    LvBookmark bookmark = {0};
    exchange_name(xml, node, &bookmark.name);
    exchange_span(xml, node, &bookmark.from, &bookmark.to);
    lv_bookmarks_put(list, bookmark.from, bookmark.to, bookmark.name);
    g_free(bookmark.name);
  }
}

static void exchange_axis(LvXml *xml, xmlNode *time, LvCompared *compared) {
  xmlNode *axis = optional_child(xml, time, "axis", compared->is_set);
  if (!axis)
    return;
  compared->is_set = true;
  lv_xml_integer(xml, axis, "zero", &compared->origin, -INT64_MAX);
  exchange_span(xml, axis, &compared->start, &compared->end);
}

static void exchange_time(LvXml *xml, LvNamedView *named) {
  LvView *view = named->plain;
  LvNamedClock *clock = &named->clock;
  xmlNode *time = lv_xml_child(xml, xml->root, "time");
  lv_xml_integer(xml, time, "ticks-per-second", &clock->ticks_per_second, 1);
  if (xml->is_reading)
    clock->ticks_per_file_unit = clock->ticks_per_second;
  lv_xml_integer(xml, time, "ticks-per-file-unit", &clock->ticks_per_file_unit, 1);
  lv_xml_flag(xml, time, "corrected", &view->has_corrected_clocks);
  exchange_span(xml, lv_xml_child(xml, time, "run"), &clock->start, &clock->end);
  exchange_span(xml, lv_xml_child(xml, time, "range"), &view->from, &view->to);
  exchange_axis(xml, time, &view->compared);
  xmlNode *selection =
      optional_child(xml, time, "selection", !lv_selection_is_empty(&view->selection));
  if (selection) {
    exchange_span(xml, selection, &view->selection.from, &view->selection.to);
    named->selects_containers = lv_xml_word(xml, selection, "containers", named->selects_containers,
                                            (const char *[]){"all", "selected", NULL});
  }
  exchange_bookmarks(xml, time, &view->bookmarks);
}

/* Rows */

static void exchange_sort(LvXml *xml, xmlNode *rows, LvNamedView *named) {
  static const char *const keys[] = {[LV_SORT_NAME] = "name",
                                     [LV_SORT_USEFUL] = "useful",
                                     [LV_SORT_MPI] = "mpi",
                                     [LV_SORT_STATE] = "state",
                                     NULL};
  xmlNode *node = optional_child(xml, rows, "sort", named->is_sorted);
  if (!node)
    return;
  named->is_sorted = true;
  named->sort.kind = lv_xml_word(xml, node, "by", named->sort.kind, keys);
  if (named->sort.kind == LV_SORT_STATE)
    exchange_name(xml, node, &named->sort_state);
  if (named->sort.kind != LV_SORT_NAME)
    exchange_span(xml, node, &named->sort.from, &named->sort.to);
}

static void exchange_container(LvXml *xml, xmlNode *node, LvNamedContainer *container) {
  static const char *const marks[] = {"folded", "hidden", "pinned", "flame", NULL};
  G_STATIC_ASSERT(LV_MARK_FOLDED == 1 && LV_MARK_HIDDEN == 2 && LV_MARK_PINNED == 4 &&
                  LV_MARK_FLAME == 8);
  lv_xml_count(xml, node, "level", &container->level, 0);
  if (container->level > 0)
    exchange_name(xml, node, &container->name);
  exchange_nth(xml, node, &container->nth);
  lv_xml_flags(xml, node, marks, &container->marks);
  lv_xml_flag(xml, node, "selected", &container->is_selected);
  lv_xml_flag(xml, node, "message-end", &container->is_message_end);
  lv_xml_flag(xml, node, "explained", &container->is_explained);
}

/* A list with levels, since XML parsers limit how deep elements nest. */
static void exchange_containers(LvXml *xml, xmlNode *rows, GArray *containers) {
  if (!xml->is_reading) {
    for (guint i = 0; i < containers->len; i++)
      exchange_container(xml, lv_xml_child(xml, rows, "container"),
                         &g_array_index(containers, LvNamedContainer, i));
    return;
  }
  uint32_t level = 0;
  for (xmlNode *node = lv_xml_child(xml, rows, "container"); node; node = lv_xml_next(node)) {
    LvNamedContainer container = {.level = 1, .nth = 1};
    exchange_container(xml, node, &container);
    lv_xml_require(xml, node, "level", container.level <= level + 1);
    level = container.level;
    g_array_append_val(containers, container);
  }
}

static void exchange_type(LvXml *xml, xmlNode *node, LvNamedType *type) {
  static const char *const marks[] = {"graphed", "left-out", "other-reading", NULL};
  G_STATIC_ASSERT(LV_TYPE_GRAPHED == 1 && LV_TYPE_LEFT_OUT == 2 && LV_TYPE_OTHER_READING == 4);
  type->kind = lv_xml_word(xml, node, "kind", type->kind, kinds);
  exchange_name(xml, node, &type->name);
  lv_xml_flag(xml, node, "rows", &type->has_rows);
  lv_xml_flags(xml, node, marks, &type->marks);
}

static void exchange_types(LvXml *xml, xmlNode *rows, GArray *types) {
  if (!xml->is_reading) {
    for (guint i = 0; i < types->len; i++)
      exchange_type(xml, lv_xml_child(xml, rows, "type"), &g_array_index(types, LvNamedType, i));
    return;
  }
  for (xmlNode *node = lv_xml_child(xml, rows, "type"); node; node = lv_xml_next(node)) {
    LvNamedType type = {.kind = LV_KIND_STATE};
    exchange_type(xml, node, &type);
    g_array_append_val(types, type);
  }
}

static void exchange_rows(LvXml *xml, LvNamedView *named) {
  LvView *view = named->plain;
  xmlNode *rows = lv_xml_child(xml, xml->root, "rows");
  g_autofree char *filter = g_strdup(view->rows.filter);
  lv_xml_text(xml, rows, "filter", &filter);
  lv_row_choice_set_filter(&view->rows, filter);
  lv_xml_switch(xml, rows, "empty", &view->rows.shows_empty);
  lv_xml_number(xml, rows, "height", &view->row_height, 0, MAX_ROW_HEIGHT);
  lv_xml_number(xml, rows, "scroll", &view->scroll, -MAX_SCROLL, MAX_SCROLL);
  lv_xml_switch(xml, rows, "bare", &view->is_bare);
  lv_xml_text(xml, rows, "heat-map", &named->heat_map);
  g_autofree char *metric = g_strdup(view->heat_metric);
  lv_xml_text(xml, rows, "heat-metric", &metric);
  view->heat_metric = g_intern_string(metric);
  exchange_sort(xml, rows, named);
  exchange_types(xml, rows, named->types);
  exchange_containers(xml, rows, named->containers);
}

/* States, messages and colours */

static void exchange_exceptions(LvXml *xml, xmlNode *states, LvNameStyles *styles) {
  if (!xml->is_reading) {
    g_autoptr(GList) names = lv_name_styles_list(styles->exceptions);
    for (const GList *name = names; name; name = name->next)
      exchange_name(xml, lv_xml_child(xml, states, "except"), &(char *){name->data});
    return;
  }
  for (xmlNode *node = lv_xml_child(xml, states, "except"); node; node = lv_xml_next(node)) {
    g_autofree char *name = NULL;
    exchange_name(xml, node, &name);
    if (name)
      lv_name_styles_set_hidden(styles, name, !styles->hides_others);
  }
}

static void exchange_states(LvXml *xml, LvView *view) {
  xmlNode *states = lv_xml_child(xml, xml->root, "states");
  lv_xml_count(xml, states, "depth", &view->depth, 0);
  lv_xml_text(xml, states, "query", &view->query);
  lv_xml_switch(xml, states, "hidden", &view->styles.hides_others);
  exchange_exceptions(xml, states, &view->styles);
}

static void exchange_links(LvXml *xml, LvNamedView *named) {
  LvView *view = named->plain;
  LvMessageFilter *filter = &view->message_filter;
  xmlNode *links = lv_xml_child(xml, xml->root, "links");
  lv_xml_switch(xml, links, "messages", &view->shows_messages);
  lv_xml_switch(xml, links, "others", &view->shows_other_links);
  lv_xml_switch(xml, links, "collectives", &view->shows_collectives);
  if (xml->is_reading || filter->min_size != 0)
    lv_xml_integer(xml, links, "min-size", &filter->min_size, 0);
  if (xml->is_reading || filter->max_size != INT64_MAX)
    lv_xml_integer(xml, links, "max-size", &filter->max_size, 0);
  if (xml->is_reading || filter->tag != LV_ANY_TAG)
    lv_xml_integer(xml, links, "tag", &filter->tag, INT64_MIN);
  xmlNode *group = optional_child(xml, links, "communicator", named->group != NULL);
  if (group) {
    exchange_name(xml, group, &named->group);
    exchange_nth(xml, group, &named->group_nth);
  }
}

static void exchange_overlays(LvXml *xml, LvView *view) {
  xmlNode *overlays = optional_child(xml, xml->root, "overlays", lv_view_has_overlays(view));
  if (!overlays)
    return;
  lv_xml_flag(xml, overlays, "waits", &view->shows_waits);
  lv_xml_flag(xml, overlays, "critical-path", &view->shows_critical_path);
  if (xml->is_reading || view->explained.container != LV_NONE)
    lv_xml_count(xml, overlays, "explained", &view->explained.row, 0);
}

static void exchange_looks(LvXml *xml, LvView *view) {
  static const char *const themes[] = {[LV_THEME_LIGHT] = "light", [LV_THEME_DARK] = "dark", NULL};
  static const char *const schemes[] = {
      [LV_COLORS_DECLARED] = "declared", [LV_COLORS_CATEGORY] = "category", NULL};
  static const char *const ways[] = {[LV_COLOR_BY_STATE] = "state",
                                     [LV_COLOR_BY_CATEGORY] = "category",
                                     [LV_COLOR_BY_CALLER] = "caller",
                                     NULL};
  xmlNode *colors = lv_xml_child(xml, xml->root, "colors");
  view->theme = lv_xml_word(xml, colors, "theme", view->theme, themes);
  view->colors = lv_xml_word(xml, colors, "scheme", view->colors, schemes);
  view->color_by = lv_xml_word(xml, colors, "by", view->color_by, ways);
  lv_xml_exchange_colors(xml, colors, view);
}

/* Charts. Those that a later release adds, and its options, are passed over like its elements. */

/* Only the values that take effect, so that the file can be read again. */
static void write_chart(LvXml *xml, xmlNode *parent, const LvView *view, const LvChartKind *kind) {
  const bool is_open = g_str_equal(view->chart, kind->name);
  LvOptionValues values = lv_view_get_chart_options(view, kind->name);
  if (!is_open && !*values)
    return;
  xmlNode *chart = lv_xml_child(xml, parent, "chart");
  exchange_name(xml, chart, &(char *){(char *)kind->name});
  lv_xml_flag(xml, chart, "open", &(bool){is_open});
  for (; *values; values++) {
    g_auto(GStrv) parts = g_strsplit(*values, "=", 2);
    const LvOption *option = parts[0] && parts[1] ? lv_option_find(kind->options, parts[0]) : NULL;
    if (!option || !lv_option_check(option, parts[1], NULL))
      continue;
    xmlNode *node = lv_xml_child(xml, chart, "option");
    exchange_name(xml, node, &parts[0]);
    lv_xml_bytes(xml, node, "value", &parts[1]);
  }
}

static void read_chart(LvXml *xml, xmlNode *chart, LvView *view) {
  g_autofree char *chart_name = NULL;
  exchange_name(xml, chart, &chart_name);
  const LvChartKind *kind = chart_name ? lv_chart_kind_find(chart_name) : NULL;
  if (!kind)
    return;
  bool is_open = false;
  lv_xml_flag(xml, chart, "open", &is_open);
  if (is_open)
    view->chart = kind->name;
  g_autoptr(GPtrArray) values = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (xmlNode *node = lv_xml_child(xml, chart, "option"); node; node = lv_xml_next(node)) {
    g_autofree char *name = NULL;
    g_autofree char *text = g_strdup("");
    exchange_name(xml, node, &name);
    lv_xml_bytes(xml, node, "value", &text);
    const LvOption *option = name ? lv_option_find(kind->options, name) : NULL;
    if (option && lv_xml_require(xml, node, "value", lv_option_check(option, text, NULL)))
      g_ptr_array_add(values, g_strconcat(name, "=", text, NULL));
  }
  lv_view_set_chart_options(view, kind->name, (LvOptionValues)values->pdata);
}

static void exchange_charts(LvXml *xml, LvView *view) {
  if (!xml->is_reading) {
    for (const LvChartKind *const *kind = lv_chart_kinds; *kind; kind++)
      write_chart(xml, xml->root, view, *kind);
    return;
  }
  for (xmlNode *node = lv_xml_child(xml, xml->root, "chart"); node; node = lv_xml_next(node))
    read_chart(xml, node, view);
}

void lv_xml_exchange_view(LvXml *xml, LvNamedView *named) {
  exchange_time(xml, named);
  exchange_rows(xml, named);
  exchange_states(xml, named->plain);
  exchange_links(xml, named);
  exchange_overlays(xml, named->plain);
  exchange_looks(xml, named->plain);
  exchange_charts(xml, named->plain);
}
