#include <gio/gio.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/figure-options.h"
#include "cli/option-entries.h"
#include "cli/render-source.h"
#include "render/charts/chart-picture.h"
#include "render/figure-command.h"
#include "render/figure.h"
#include "render/saved-palette.h"

#define DEPTH_NOT_GIVEN INT_MIN

typedef struct {
  LvFigureOptions figure;
  char *view_name;
  const LvChartKind *chart; /* NULL for the timeline */
  GStrv chart_options;
  char *other_trace;
  char *palette_file;
  GStrv color_rules;
  gboolean is_bare;
  gboolean shows_flames;
  int depth;
  LvSavedView *saved; /* or NULL */
  LvFigureSettings settings;
} RenderOptions;

static void render_options_clear(RenderOptions *options) {
  lv_figure_options_clear(&options->figure);
  g_free(options->view_name);
  g_strfreev(options->chart_options);
  g_free(options->other_trace);
  g_free(options->palette_file);
  g_clear_pointer(&options->saved, lv_saved_view_free);
  g_strfreev(options->color_rules);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RenderOptions, render_options_clear)

static GStrv list_views(void) {
  g_autoptr(GStrvBuilder) views = g_strv_builder_new();
  g_strv_builder_add(views, "timeline");
  for (const LvChartKind *const *kind = lv_chart_kinds; *kind != NULL; kind++)
    g_strv_builder_add(views, (*kind)->name);
  return g_strv_builder_end(views);
}

static bool parse(LvInvocation *invocation, RenderOptions *options, GError **error) {
  g_auto(GStrv) views = list_views();
  g_autofree char *view_names = g_strjoinv("|", views);
  LvFigureOptions *figure = &options->figure;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &figure->output, N_("The picture to write"),
       N_("FILE.pdf|svg|png")},
      LV_TEXT_OPTION("view", &options->view_name, N_("What to draw"), view_names),
      LV_TEXT_OPTION("trace", &options->other_trace, N_("Apply the saved view to this trace"),
                     N_("TRACE")),
      LV_TEXT_OPTION("preset", &figure->preset, N_("A size with its dpi and font size"),
                     "one-column|two-columns|slide|screen"),
      LV_TEXT_OPTION("size", &figure->size, N_("Such as 1600x900, the default, or 88mmx50mm"),
                     N_("SIZE")),
      LV_TEXT_OPTION("dpi", &figure->dpi, N_("Pixels to an inch: 96, or 300 for a size in mm"),
                     N_("NUMBER")),
      LV_TEXT_OPTION("font", &figure->font, N_("The family of all text"), N_("NAME")),
      LV_TEXT_OPTION("font-size", &figure->font_size, N_("In points: 9, or 7 for a size in mm"),
                     N_("NUMBER")),
      LV_TEXT_OPTION("title", &figure->title, N_("A line above the picture"), N_("TEXT")),
      {"no-legend", 0, 0, G_OPTION_ARG_NONE, &figure->hides_legend, N_("Draw no legend"), NULL},
      LV_TEXT_OPTION("palette", &figure->palette, N_("The colours to use"),
                     N_("view|colorblind|grey|FILE")),
      {"color", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->color_rules,
       N_("Colour the names that match; may repeat, later wins"), N_("GLOB=#rrggbb")},
      {"no-messages", 0, 0, G_OPTION_ARG_NONE, &figure->hides_messages, N_("Draw no arrows"), NULL},
      {"bare", 0, 0, G_OPTION_ARG_NONE, &options->is_bare,
       N_("Only the rows of states, filling the picture"), NULL},
      {"flame", 0, 0, G_OPTION_ARG_NONE, &options->shows_flames,
       N_("Unfold each row into a flame chart"), NULL},
      {"depth", 0, 0, G_OPTION_ARG_INT, &options->depth,
       N_("Draw deeper calls as their caller at this depth"), N_("NUMBER")},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(LvOptionEntries) all = lv_option_entries_new();
  lv_option_entries_add_plain(all, entries);
  for (const LvChartKind *const *kind = lv_chart_kinds; *kind != NULL; kind++)
    lv_option_entries_add(all, (*kind)->options);
  unsigned view = 0;
  if (!lv_invocation_parse(invocation, LV_TAKES_SCOPE, lv_option_entries_get(all), error) ||
      !lv_option_choose("view", options->view_name, (const char *const *)views, &view, error))
    return false;
  options->chart = lv_chart_kind_find(views[view]);
  options->chart_options = lv_option_entries_dup_values(
      all, options->chart ? options->chart->options : NULL, views[view], error);
  return options->chart_options != NULL;
}

static bool is_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/* The options go on top of what a saved view says. */
static bool settle_figure(LvInvocation *invocation, RenderOptions *options, GError **error) {
  LvFigureOptions *figure = &options->figure;
  if (figure->output != NULL && is_same_file(figure->output, invocation->path) &&
      lv_is_saved_view(invocation->path)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS, _("“%s” was not saved. %s"), figure->output,
                _("It is another kind of file. Choose another name."));
    return false;
  }
  if (!lv_render_source_read(invocation, options->other_trace, &options->saved, error))
    return false;
  if (options->saved != NULL && options->saved->has_figure)
    options->settings = options->saved->figure;
  if (figure->palette != NULL && !g_strv_contains(lv_figure_palette_names, figure->palette) &&
      g_file_test(figure->palette, G_FILE_TEST_EXISTS)) {
    options->palette_file = g_steal_pointer(&figure->palette);
    options->settings.palette = LV_FIGURE_PALETTE_VIEW;
  }
  return lv_figure_options_apply(figure, &options->settings, error);
}

/* The file that was read differs from the argument where that is a folder or a part. */
static bool check_spares_trace(const LvInvocation *invocation, const char *output, GError **error) {
  const LvTrace *trace = invocation->trace;
  if (!is_same_file(output, invocation->path) &&
      !is_same_file(output, lv_trace_string(trace, trace->info.path)))
    return true;
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
              _("“%s” is the trace itself. Choose another name for the picture."), output);
  return false;
}

static bool apply_scope(LvView *view, const LvScope *scope, const LvTrace *trace, GError **error) {
  const bool is_whole = scope->from <= trace->info.start && scope->to >= trace->info.end;
  if (!is_whole && (scope->from >= trace->info.end || scope->to <= trace->info.start)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                        _("There is nothing to draw in this range."));
    return false;
  }
  LvScope rows = *scope; /* the view has its range already */
  rows.from = view->from;
  rows.to = view->to;
  lv_view_narrow_to_scope(view, trace, &rows);
  return true;
}

static bool apply_options(LvView *view, const LvTrace *trace, const RenderOptions *options,
                          GError **error) {
  view->is_bare |= options->is_bare;
  if (options->depth < 0 && options->depth != DEPTH_NOT_GIVEN)
    return lv_usage_error(error, _("--depth counts calls from 1, or is 0 for all."));
  if (options->depth != DEPTH_NOT_GIVEN)
    view->depth = options->depth;
  if (options->shows_flames)
    lv_view_set_mark_below(view, trace, LV_ROOT, LV_MARK_FLAME, true);
  if (options->palette_file != NULL && !lv_saved_palette_read(view, options->palette_file, error))
    return false;
  for (char **rule = options->color_rules; rule != NULL && *rule != NULL; rule++) {
    g_autoptr(GError) reason = NULL;
    if (!lv_view_add_color_rule(view, *rule, &reason))
      return lv_usage_error(error, "--color: %s", reason->message);
  }
  return true;
}

static LvPicture *new_picture(const LvInvocation *invocation, const RenderOptions *options,
                              const LvView *view, GError **error) {
  if (options->chart == NULL) {
    g_autoptr(LvTimeline) timeline = lv_timeline_new(invocation->trace);
    return lv_timeline_picture_new(timeline, view, NULL);
  }
  const LvRequest request = {.trace = invocation->trace,
                             .scope = &invocation->scope,
                             .options = (LvOptionValues)options->chart_options};
  LvPicture *picture =
      lv_chart_picture_new(options->chart, &request, view, &options->settings, error);
  if (picture != NULL)
    lv_console_report_notes(lv_chart_picture_get_chart(picture)->table);
  return picture;
}

bool lv_render_command(LvInvocation *invocation, GError **error) {
  g_auto(RenderOptions) options = {.depth = DEPTH_NOT_GIVEN,
                                   .settings = lv_figure_settings_of_preset(LV_FIGURE_SCREEN)};
  if (!parse(invocation, &options, error) || !settle_figure(invocation, &options, error) ||
      !lv_invocation_open(invocation, error) ||
      !check_spares_trace(invocation, options.figure.output, error))
    return false;

  g_autoptr(LvView) view = lv_render_source_new_view(invocation, options.saved);
  if (!apply_options(view, invocation->trace, &options, error) ||
      !apply_scope(view, &invocation->scope, invocation->trace, error))
    return false;
  g_autoptr(LvPicture) picture = new_picture(invocation, &options, view, error);
  return picture != NULL &&
         lv_figure_write(picture, &options.settings, options.figure.output, error);
}
