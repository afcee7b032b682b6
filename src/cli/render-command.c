#include <gio/gio.h>
#include <glib/gi18n.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/figure-options.h"
#include "cli/render-chart.h"
#include "cli/render-source.h"
#include "cli/render-stack.h"
#include "readers/output-guard.h"
#include "render/charts/chart-picture.h"
#include "render/counter-choice.h"
#include "render/figures/figure-command.h"
#include "render/figures/figure.h"
#include "render/overlays.h"
#include "render/saving/saved-palette.h"
#include "render/text.h"

#define DEPTH_NOT_GIVEN INT_MIN

enum {
  OVERLAY_WAITS,
  OVERLAY_CRITICAL_PATH,
  N_OVERLAYS
};

typedef struct {
  LvFigureOptions figure;
  char *view_name;
  LvOptionEntries *entries;
  GStrv chart_options;
  char *other_trace;
  char *palette_file;
  GStrv color_rules;
  GStrv overlay_names;
  bool shows_overlay[N_OVERLAYS];
  char *metric;
  gboolean is_bare;
  gboolean shows_flames;
  int depth;
  LvRenderStack stack;
  bool has_common_axis;
  LvSavedView *saved; /* or NULL */
  LvFigureSettings settings;
} RenderOptions;

static void render_options_clear(RenderOptions *options) {
  lv_figure_options_clear(&options->figure);
  g_free(options->view_name);
  lv_option_entries_free(options->entries);
  g_strfreev(options->chart_options);
  g_free(options->other_trace);
  g_free(options->palette_file);
  g_clear_pointer(&options->saved, lv_saved_view_free);
  g_strfreev(options->color_rules);
  g_strfreev(options->overlay_names);
  g_free(options->metric);
  lv_render_stack_clear(&options->stack);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RenderOptions, render_options_clear)

static bool choose_overlays(RenderOptions *options, GError **error) {
  static const char *const names[] = {
      [OVERLAY_WAITS] = "waits", [OVERLAY_CRITICAL_PATH] = "critical-path", NULL};
  for (char **name = options->overlay_names; name != NULL && *name != NULL; name++) {
    unsigned overlay = 0;
    if (!lv_usage_choose("overlay", *name, names, &overlay, error))
      return false;
    options->shows_overlay[overlay] = true;
  }
  return true;
}

static bool parse(LvInvocation *invocation, RenderOptions *options, GError **error) {
  g_auto(GStrv) views = lv_picture_dup_names();
  g_autofree char *view_names = g_strjoinv(", ", views);
  g_autofree char *view_summary = g_strdup_printf(_("%s: %s"), _("What to draw"), view_names);
  LvFigureOptions *figure = &options->figure;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &figure->output, N_("The picture to write"),
       N_("FILE.pdf|svg|png")},
      LV_TEXT_OPTION("view", &options->view_name, view_summary, N_("NAME")),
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
      LV_TEXT_OPTION("color-by", &options->metric,
                     N_("Draw a counter, a metric such as IPC or a formula in place of the states"),
                     N_("METRIC")),
      {"overlay", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->overlay_names,
       N_("Draw this on top of the states; may repeat"), "waits|critical-path"},
      LV_TEXT_OPTION("align", &options->stack.align,
                     N_("Line several runs up at their start or at a region's N-th call"),
                     N_("start|REGION[:N]")),
      {"offset", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->stack.offsets,
       N_("Move the second run later by this time; repeat it for the next"), N_("TIME")},
      {"no-messages", 0, 0, G_OPTION_ARG_NONE, &figure->hides_messages, N_("Draw no arrows"), NULL},
      {"bare", 0, 0, G_OPTION_ARG_NONE, &options->is_bare,
       N_("Only the rows of states, filling the picture"), NULL},
      {"flame", 0, 0, G_OPTION_ARG_NONE, &options->shows_flames,
       N_("Unfold each row into a flame chart"), NULL},
      {"depth", 0, 0, G_OPTION_ARG_INT, &options->depth,
       N_("Draw deeper calls as their caller at this depth"), N_("NUMBER")},
      G_OPTION_ENTRY_NULL,
  };
  lv_option_entries_add_plain(options->entries, entries);
  unsigned view = 0;
  return lv_render_chart_parse(invocation, options->entries, error) &&
         choose_overlays(options, error) &&
         lv_usage_choose("view", options->view_name, (const char *const *)views, &view, error);
}

/* The first that was given, or NULL. */
static const char *find_timeline_option(const RenderOptions *options) {
  if (options->figure.hides_messages)
    return "no-messages";
  if (options->metric != NULL)
    return "color-by";
  if (options->overlay_names != NULL)
    return "overlay";
  if (options->is_bare)
    return "bare";
  if (options->shows_flames)
    return "flame";
  return options->depth != DEPTH_NOT_GIVEN ? "depth" : NULL;
}

/* After the figure, since a saved view may say which picture it is. */
static bool settle_picture(LvInvocation *invocation, RenderOptions *options, GError **error) {
  if (options->view_name != NULL)
    options->settings.chart = lv_chart_kind_find(options->view_name);
  const LvChartKind *chart = options->settings.chart;
  const char *name = lv_picture_name(chart);
  if (invocation->other_paths != NULL && chart != NULL && !chart->takes_others)
    return lv_usage_error(error, _("“%s” is one argument too many: %s reads one trace."),
                          invocation->other_paths[0], name);
  const size_t n_saved = options->saved != NULL ? options->saved->others->len : 0;
  const size_t n_runs =
      1 + n_saved + (invocation->other_paths ? g_strv_length(invocation->other_paths) : 0);
  options->has_common_axis =
      n_runs > 1 && (chart == NULL || n_saved > 0 || options->stack.align != NULL ||
                     options->stack.offsets != NULL);
  if (!lv_render_stack_check(&options->stack, n_runs, error))
    return false;
  invocation->corrects_clocks |=
      (chart != NULL && chart->corrects_clocks) || options->overlay_names != NULL;
  if (chart != NULL && find_timeline_option(options) != NULL)
    return lv_usage_error(error, _("--%s does not apply to “%s”."), find_timeline_option(options),
                          name);
  options->chart_options =
      lv_option_entries_dup_values(options->entries, chart ? chart->options : NULL, name, error);
  return options->chart_options != NULL;
}

/* The options go on top of what a saved view says. */
static bool settle_figure(LvInvocation *invocation, RenderOptions *options, GError **error) {
  LvFigureOptions *figure = &options->figure;
  if (figure->output != NULL && lv_is_same_file(figure->output, invocation->path) &&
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

static bool check_spares_traces(const LvInvocation *invocation, const char *output,
                                GError **error) {
  for (size_t i = 0; i < invocation->n_others; i++) {
    if (!lv_output_spares_trace(output, invocation->others[i].trace, error))
      return false;
  }
  return lv_output_spares_trace(output, invocation->trace, error);
}

static bool apply_scope(LvView *view, const LvScope *scope, const LvTrace *trace, GError **error) {
  if (!lv_scope_has_whole_range(scope, trace) &&
      (scope->from >= trace->info.end || scope->to <= trace->info.start)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                        _("There is nothing to draw in this range."));
    return false;
  }
  LvScope rows = *scope; /* the view has its range already */
  rows.from = trace->info.start;
  rows.to = trace->info.end;
  lv_view_narrow_to_scope(view, trace, &rows);
  return true;
}

static bool apply_options(LvView *view, const LvTrace *trace, const RenderOptions *options,
                          GError **error) {
  g_autoptr(GError) refusal = NULL;
  if (options->metric != NULL && !lv_view_color_by_metric(view, trace, options->metric, &refusal))
    return lv_usage_error(error, "--color-by: %s", refusal->message);
  view->is_bare |= options->is_bare;
  view->shows_waits |= options->shows_overlay[OVERLAY_WAITS];
  view->shows_critical_path |= options->shows_overlay[OVERLAY_CRITICAL_PATH];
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

/* The options win over the selection, which would win over the range. */
static void narrow_to_axis(LvInvocation *invocation, const LvRenderStack *stack) {
  for (size_t i = 0; i < stack->n_runs; i++) {
    LvView *view = stack->runs[i].view;
    if (invocation->from_text != NULL || invocation->to_text != NULL)
      lv_selection_clear(&view->selection);
    if (i == 0)
      continue;
    LvRun *other = &invocation->others[i - 1];
    lv_scope_clear(&other->scope);
    other->scope = lv_view_to_scope(view, other->trace);
  }
}

static bool settle_views(LvInvocation *invocation, RenderOptions *options, GError **error) {
  LvRenderStack *stack = &options->stack;
  lv_render_stack_init(stack, invocation, options->saved);
  if (options->has_common_axis) {
    if (!lv_render_stack_align(stack, invocation, options->saved, error))
      return false;
  } else {
    LvView *view = stack->runs->view;
    LvTime from = view->from;
    LvTime to = view->to;
    lv_render_source_override_range(invocation, &from, &to);
    lv_view_set_range(view, from, to);
  }
  for (size_t i = 0; i < (options->has_common_axis ? stack->n_runs : 1); i++) {
    const LvTrace *trace = lv_timeline_trace(stack->runs[i].timeline);
    const LvScope *scope = i == 0 ? &invocation->scope : &invocation->others[i - 1].scope;
    if (!apply_options(stack->runs[i].view, trace, options, error) ||
        !apply_scope(stack->runs[i].view, scope, trace, error))
      return false;
  }
  if (options->has_common_axis && options->settings.chart != NULL)
    narrow_to_axis(invocation, stack);
  return true;
}

static LvPicture *new_picture(const LvInvocation *invocation, const RenderOptions *options,
                              GError **error) {
  const LvRenderStack *stack = &options->stack;
  if (options->settings.chart != NULL)
    return lv_render_chart_new_picture(invocation, stack->runs->view,
                                       (LvOptionValues)options->chart_options, &options->settings,
                                       error);
  for (const LvComparedRun *run = stack->runs; run < stack->runs + stack->n_runs; run++) {
    if (!lv_overlays_prepare(run->timeline, run->view, false, NULL, error))
      return NULL;
    LvOverlays overlays;
    lv_overlays_peek(run->timeline, run->view, &overlays);
    const char *caveat = overlays.waits != NULL ? lv_overlays_caveat(overlays.waits) : NULL;
    if (caveat != NULL && stack->n_runs > 1)
      lv_console_warn("%s: %s", run->name, caveat);
    else if (caveat != NULL)
      lv_console_warn("%s", caveat);
  }
  return lv_stack_picture_new(stack->runs, stack->n_runs, NULL);
}

bool lv_render_command(LvInvocation *invocation, GError **error) {
  g_auto(RenderOptions) options = {.entries = lv_option_entries_new(),
                                   .depth = DEPTH_NOT_GIVEN,
                                   .settings = lv_figure_settings_of_preset(LV_FIGURE_SCREEN)};
  lv_text_prepare();
  if (!parse(invocation, &options, error) || !settle_figure(invocation, &options, error) ||
      !settle_picture(invocation, &options, error) ||
      !lv_render_source_open(invocation, options.saved, options.has_common_axis, error) ||
      !check_spares_traces(invocation, options.figure.output, error))
    return false;

  if (!settle_views(invocation, &options, error))
    return false;
  g_autoptr(LvPicture) picture = new_picture(invocation, &options, error);
  return picture != NULL &&
         lv_figure_write(picture, &options.settings, options.figure.output, error);
}
