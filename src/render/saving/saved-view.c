#include "render/saving/saved-view.h"

#include "analysis/waiting/clock-choice.h"
#include "analysis/waiting/what-if.h"
#include "render/charts/chart-picture.h"
#include "render/saving/saved-view-format.h"

/* Each is loaded, however short its element. */
#define MOST_COMPARED 100
#define ROOT "loomview"

/* A reader of the first would take a prediction for its source, and show one run of several. */
#define PLAIN_VERSION 1
#define RUNS_VERSION 2

static LvSavedView *new_empty(void) {
  LvSavedView *saved = g_new0(LvSavedView, 1);
  saved->others = g_ptr_array_new_with_free_func((GDestroyNotify)lv_saved_view_free);
  return saved;
}

LvSavedView *lv_saved_view_new(const LvTrace *trace, const char *trace_path, const char *time_unit,
                               const char *const *event_types, const LvView *view,
                               const LvFigureSettings *figure) {
  LvSavedView *saved = new_empty();
  saved->trace_path = g_strdup(trace_path);
  saved->time_unit = g_strdup(time_unit);
  saved->event_types = g_strdupv((char **)event_types);
  saved->view = lv_named_view_new_from(view, trace);
  saved->has_figure = figure != NULL;
  if (figure)
    saved->figure = *figure;
  return saved;
}

void lv_saved_view_free(LvSavedView *saved) {
  g_free(saved->trace_path);
  g_free(saved->time_unit);
  g_strfreev(saved->event_types);
  lv_named_view_unref(saved->view);
  g_strfreev(saved->hypothesis);
  g_ptr_array_unref(saved->others);
  g_free(saved);
}

void lv_saved_view_set_hypothesis(LvSavedView *saved, LvOptionValues hypothesis) {
  g_strfreev(saved->hypothesis);
  saved->hypothesis = g_strdupv((char **)hypothesis);
}

void lv_saved_view_add_run(LvSavedView *saved, LvSavedView *other) {
  g_ptr_array_add(saved->others, other);
}

/* Paths */

/* Absolute, and through no link to a folder: after one, ".." would lead elsewhere. */
static char *dup_plain_path(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *real_folder = realpath(folder, NULL);
  return real_folder ? g_build_filename(real_folder, name, NULL)
                     : g_canonicalize_filename(path, NULL);
}

static char *dup_real_folder(const char *path) {
  g_autofree char *real = realpath(path, NULL);
  g_autofree char *plain = dup_plain_path(real ? real : path);
  return g_path_get_dirname(plain);
}

static char *dup_relative_path(const char *folder, const char *path) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFile) above = g_file_new_for_path(folder);
  GString *way = g_string_new(NULL);
  while (!g_file_has_prefix(file, above) && g_file_has_parent(above, NULL)) {
    g_autoptr(GFile) below = above;
    above = g_file_get_parent(below);
    g_string_append(way, "../");
  }
  g_autofree char *down = g_file_get_relative_path(above, file);
  return g_string_free(g_string_append(way, down ? down : "."), FALSE);
}

/* The relative path comes first, so that a copied folder uses its own trace. */
static char *locate(const char *view_path, const char *relative, const char *absolute) {
  g_autofree char *folder = dup_real_folder(view_path);
  g_autofree char *beside = relative ? g_canonicalize_filename(relative, folder) : NULL;
  return !absolute || (beside && g_file_test(beside, G_FILE_TEST_EXISTS))
             ? g_steal_pointer(&beside)
             : g_canonicalize_filename(absolute, folder);
}

bool lv_saved_view_finds_trace(const LvSavedView *saved) {
  return g_file_test(saved->trace_path, G_FILE_TEST_EXISTS);
}

/* Elements */

static void write_hypothesis(LvXml *xml, xmlNode *prediction, GStrv hypothesis) {
  for (; *hypothesis; hypothesis++) {
    g_auto(GStrv) parts = g_strsplit(*hypothesis, "=", 2);
    if (!parts[0] || !parts[1] || !lv_option_find(lv_what_if_options, parts[0]))
      continue;
    xmlNode *node = lv_xml_child(xml, prediction, "option");
    lv_xml_text(xml, node, "name", &parts[0]);
    lv_xml_bytes(xml, node, "value", &parts[1]);
  }
}

/* To pass over an unknown option would predict another run. */
static GStrv read_hypothesis(LvXml *xml, xmlNode *prediction) {
  g_autoptr(GStrvBuilder) values = g_strv_builder_new();
  for (xmlNode *node = lv_xml_child(xml, prediction, "option"); node; node = lv_xml_next(node)) {
    g_autofree char *name = NULL;
    g_autofree char *text = g_strdup("");
    lv_xml_text(xml, node, "name", &name);
    lv_xml_bytes(xml, node, "value", &text);
    const LvOption *option = name ? lv_option_find(lv_what_if_options, name) : NULL;
    lv_xml_require(xml, node, "name", option != NULL);
    if (!option || !lv_xml_require(xml, node, "value", lv_option_check(option, text, NULL)))
      continue;
    g_autofree char *value = g_strconcat(name, "=", text, NULL);
    g_strv_builder_add(values, value);
  }
  return g_strv_builder_end(values);
}

static void write_trace(LvXml *xml, const LvSavedView *saved) {
  xmlNode *node = lv_xml_child(xml, xml->root, "trace");
  g_autofree char *folder = dup_real_folder(xml->path);
  g_autofree char *absolute = dup_plain_path(saved->trace_path);
  g_autofree char *relative = dup_relative_path(folder, absolute);
  lv_xml_bytes(xml, node, "relative", &relative);
  lv_xml_bytes(xml, node, "absolute", &absolute);
  lv_xml_text(xml, node, "time-unit", &(char *){saved->time_unit});
  for (char **choice = saved->event_types; choice && *choice; choice++)
    lv_xml_text(xml, lv_xml_child(xml, node, "event-type"), "choice", choice);
  if (saved->hypothesis)
    write_hypothesis(xml, lv_xml_child(xml, node, "prediction"), saved->hypothesis);
}

static void read_trace(LvXml *xml, LvSavedView *saved) {
  static const char *const units[] = {"s", "ms", "us", "ns", NULL};
  xmlNode *node = lv_xml_child(xml, xml->root, "trace");
  g_autofree char *relative = NULL;
  g_autofree char *absolute = NULL;
  lv_xml_bytes(xml, node, "relative", &relative);
  lv_xml_bytes(xml, node, "absolute", &absolute);
  lv_xml_require(xml, xml->root, "trace", relative || absolute);
  saved->trace_path = locate(xml->path, relative, absolute);
  lv_xml_text(xml, node, "time-unit", &saved->time_unit);
  lv_xml_require(xml, node, "time-unit",
                 !saved->time_unit || g_strv_contains(units, saved->time_unit));
  g_autoptr(GStrvBuilder) choices = g_strv_builder_new();
  xmlNode *first = lv_xml_child(xml, node, "event-type");
  for (xmlNode *item = first; item; item = lv_xml_next(item)) {
    g_autofree char *choice = NULL;
    lv_xml_text(xml, item, "choice", &choice);
    if (lv_xml_require(xml, item, "choice", choice != NULL))
      g_strv_builder_add(choices, choice);
  }
  saved->event_types = first ? g_strv_builder_end(choices) : NULL;
  xmlNode *prediction = lv_xml_child(xml, node, "prediction");
  saved->hypothesis = prediction ? read_hypothesis(xml, prediction) : NULL;
}

static void exchange_picture(LvXml *xml, xmlNode *node, const LvChartKind **chart) {
  g_autofree char *name = *chart ? g_strdup((*chart)->name) : NULL;
  lv_xml_text(xml, node, "picture", &name);
  *chart = name ? lv_chart_kind_find(name) : NULL;
  lv_xml_require(xml, node, "picture", !name || g_str_equal(name, lv_picture_name(*chart)));
}

/* The words are the file's own, so that renaming an option breaks no file. */
static void exchange_figure(LvXml *xml, xmlNode *node, LvFigureSettings *figure) {
  static const char *const formats[] = {
      [LV_FIGURE_PDF] = "pdf", [LV_FIGURE_SVG] = "svg", [LV_FIGURE_PNG] = "png", NULL};
  static const char *const palettes[] = {[LV_FIGURE_PALETTE_VIEW] = "view",
                                         [LV_FIGURE_PALETTE_COLOR_BLIND] = "colorblind",
                                         [LV_FIGURE_PALETTE_GREY] = "grey",
                                         NULL};
  g_autofree char *font = g_strdup(figure->font);
  g_autofree char *title = g_strdup(figure->title);
  exchange_picture(xml, node, &figure->chart);
  figure->format = lv_xml_word(xml, node, "format", figure->format, formats);
  lv_xml_number(xml, node, "width", &figure->width, 0, G_MAXINT);
  lv_xml_number(xml, node, "height", &figure->height, 0, G_MAXINT);
  figure->is_mm = lv_xml_word(xml, node, "unit", figure->is_mm, (const char *[]){"px", "mm", NULL});
  lv_xml_number(xml, node, "dpi", &figure->dpi, LV_FIGURE_MIN_DPI, LV_FIGURE_MAX_DPI);
  lv_xml_text(xml, node, "font", &font);
  lv_xml_number(xml, node, "font-size", &figure->font_size, LV_FIGURE_MIN_FONT_SIZE,
                LV_FIGURE_MAX_FONT_SIZE);
  lv_xml_text(xml, node, "title", &title);
  lv_xml_number(xml, node, "screen-height", &figure->screen_height, 1, LV_FIGURE_MAX_SIDE);
  lv_xml_switch(xml, node, "legend", &figure->shows_legend);
  lv_xml_switch(xml, node, "arrows", &figure->shows_arrows);
  figure->palette = lv_xml_word(xml, node, "palette", figure->palette, palettes);
  lv_figure_settings_set_font(figure, font);
  lv_figure_settings_set_title(figure, title);
}

/* The element of a further run holds what the root holds of the first. */

static void write_run(LvXml *xml, xmlNode *node, const LvSavedView *saved) {
  xmlNode *root = xml->root;
  xml->root = node;
  write_trace(xml, saved);
  lv_xml_exchange_view(xml, saved->view);
  xml->root = root;
}

static LvSavedView *read_run(LvXml *xml, xmlNode *node) {
  xmlNode *root = xml->root;
  xml->root = node;
  LvSavedView *saved = new_empty();
  saved->view = lv_named_view_new();
  read_trace(xml, saved);
  saved->view->clock.path = g_strdup(saved->trace_path);
  lv_xml_exchange_view(xml, saved->view);
  xml->root = root;
  return saved;
}

bool lv_saved_view_write(const LvSavedView *saved, const char *path, GError **error) {
  const bool is_plain = saved->others->len == 0 && !saved->hypothesis;
  g_autoptr(LvXml) xml = lv_xml_new(path, ROOT, is_plain ? PLAIN_VERSION : RUNS_VERSION);
  write_run(xml, xml->root, saved);
  for (guint i = 0; i < saved->others->len; i++)
    write_run(xml, lv_xml_child(xml, xml->root, "compared"), saved->others->pdata[i]);
  LvFigureSettings figure = saved->figure;
  if (saved->has_figure)
    exchange_figure(xml, lv_xml_child(xml, xml->root, "figure"), &figure);
  return lv_xml_write(xml, error);
}

bool lv_is_saved_view(const char *path) {
  return lv_xml_has_root(path, ROOT);
}

LvSavedView *lv_saved_view_read(const char *path, GError **error) {
  g_autoptr(LvXml) xml = lv_xml_read(path, ROOT, RUNS_VERSION, error);
  if (!xml)
    return NULL;
  g_autoptr(LvSavedView) saved = read_run(xml, xml->root);
  for (xmlNode *node = lv_xml_first_of_few(xml, xml->root, "compared", MOST_COMPARED); node;
       node = lv_xml_next(node))
    lv_saved_view_add_run(saved, read_run(xml, node));
  xmlNode *figure = lv_xml_child(xml, xml->root, "figure");
  saved->has_figure = figure != NULL;
  saved->figure = lv_figure_settings_of_preset(LV_FIGURE_ONE_COLUMN);
  exchange_figure(xml, figure, &saved->figure);
  return lv_xml_check(xml, error) ? g_steal_pointer(&saved) : NULL;
}

/* Runs */

LvTrace *lv_saved_view_replay(const LvSavedView *saved, LvTrace *read, GCancellable *cancellable,
                              GError **error) {
  if (!saved->hypothesis)
    return lv_trace_ref(read);
  g_autofree char *note = NULL;
  LvTrace *corrected = lv_clocks_choose(read, LV_CLOCKS_CORRECTED, true, &note, cancellable, error);
  return corrected ? lv_what_if_make_trace(corrected, (LvOptionValues)saved->hypothesis,
                                           cancellable, error)
                   : NULL;
}

/* As far after `base` as `time` was after `old_base`. Another run's clock may begin anywhere. */
static LvTime match_distance(const LvComparedRun *run, const LvNamedClock *clock, LvTime time,
                             LvTime old_base, LvTime base) {
  const LvTickSum distance = (LvTickSum)time - old_base;
  const LvTickSum matched =
      (LvTickSum)base + lv_trace_match_time(lv_timeline_trace(run->timeline), clock,
                                            (LvTime)CLAMP(distance, -INT64_MAX, INT64_MAX));
  return (LvTime)CLAMP(matched, -LV_TIME_LIMIT, LV_TIME_LIMIT);
}

static LvTime match_origin(const LvSavedView *saved, const LvComparedRun *run) {
  if (!saved || !saved->view->plain->compared.is_set)
    return run->view->start;
  const LvNamedView *named = saved->view;
  const bool knows_start = named->clock.start >= -LV_TIME_LIMIT;
  if (!knows_start)
    return match_distance(run, &named->clock, named->plain->compared.origin, 0, 0);
  return match_distance(run, &named->clock, named->plain->compared.origin, named->clock.start,
                        run->view->start);
}

void lv_saved_view_compare(const LvSavedView *saved, const LvComparedRun *runs, size_t n_runs) {
  lv_comparison_join(runs, n_runs);
  if (n_runs == 1)
    return;
  g_autofree LvTime *origins = g_new(LvTime, n_runs);
  origins[0] = match_origin(saved, runs);
  for (size_t i = 1; i < n_runs; i++)
    origins[i] =
        match_origin(i <= saved->others->len ? saved->others->pdata[i - 1] : NULL, &runs[i]);
  lv_comparison_set_origins(runs, n_runs, origins);

  const LvView *old = saved->view->plain;
  if (!old->compared.is_set)
    return;
  const LvNamedClock *clock = &saved->view->clock;
  const LvTime from = match_distance(runs, clock, old->from, old->compared.origin, origins[0]);
  const LvTime to = match_distance(runs, clock, old->to, old->compared.origin, origins[0]);
  const LvCompared *extent = &runs->view->compared;
  if (lv_view_shows_all(old) || from >= extent->end || to <= extent->start)
    lv_view_show_all(runs->view);
  else
    lv_view_set_range(runs->view, from, to);
  lv_comparison_place(runs, n_runs, 0);
}
