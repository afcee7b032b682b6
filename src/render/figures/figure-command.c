#include "render/figures/figure-command.h"

#include "analysis/names.h"
#include "analysis/units.h"
#include "render/charts/chart.h"
#include "render/counter-choice.h"

/* A saved view serves better than a longer list. */
#define MAX_GLOBS 16

/* The words so far, and the view that they make. */
typedef struct {
  GString *line;
  const LvTrace *trace;
  const LvView *wanted;
  LvView *made;
} Command;

/* A terminal obeys a pasted control character even within quotes, and the clipboard holds only
 * UTF-8. */
static char *dup_quoted(const char *word) {
  g_autofree char *printable = lv_name_dup_printable(word);
  if (g_str_equal(printable, word))
    return g_shell_quote(word);
  g_autofree char *escaped = g_strescape(word, NULL);
  g_autoptr(GString) inner = g_string_new(escaped);
  g_string_replace(inner, "'", "\\047", 0);
  return g_strdup_printf("$'%s'", inner->str);
}

static void add_word(GString *line, const char *word) {
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/%@";
  const bool is_plain = *word != '\0' && word[strspn(word, plain)] == '\0';
  g_autofree char *quoted = is_plain ? g_strdup(word) : dup_quoted(word);
  g_string_append_printf(line, " %s", quoted);
}

static void add_option(GString *line, const char *option, const char *value) {
  add_word(line, option);
  add_word(line, value);
}

static char *dup_number(double number) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(text, sizeof text, "%.15g", number);
  return g_strdup(g_ascii_strtod(text, NULL) == number ? text
                                                       : g_ascii_dtostr(text, sizeof text, number));
}

static void add_number(GString *line, const char *option, double number) {
  g_autofree char *text = dup_number(number);
  add_option(line, option, text);
}

static void add_operand(GString *line, const char *path) {
  g_autofree char *operand = g_strconcat(*path == '-' ? "./" : "", path, NULL);
  add_word(line, operand);
}

static GString *begin_line(const char *path) {
  GString *line = g_string_new("loomview-cli render");
  add_operand(line, path);
  return line;
}

static void add_time(const Command *command, const char *option, LvTime time) {
  char text[LV_DECIMAL_SIZE + 1];
  char *end = lv_write_decimal(text, time, command->trace->info.ticks_per_second,
                               lv_exact_decimals(command->trace));
  while (end[-1] == '0')
    end--;
  end -= end[-1] == '.';
  g_strlcpy(end, "s", 2);
  add_option(command->line, option, text);
}

static void add_range(const Command *command, LvTime from, LvTime to) {
  if (from != command->made->from)
    add_time(command, "--from", from);
  if (to != command->made->to)
    add_time(command, "--to", to);
}

static void add_type(const Command *command, LvScope *scope) {
  const LvTrace *trace = command->trace;
  for (LvId id = 0; id < trace->n_types && scope->type_name == LV_NONE; id++) {
    const LvId name = trace->types[id].name;
    if (trace->types[id].kind == LV_KIND_STATE &&
        lv_row_choice_has_type(&command->wanted->rows, name)) {
      add_option(command->line, "--type", lv_trace_string(trace, name));
      scope->type_name = name;
    }
  }
}

/* `is_wanted` has a flag for each container, or is NULL for all. */
static void add_containers(const Command *command, const bool *is_wanted, LvScope *scope) {
  const LvTrace *trace = command->trace;
  int n_globs = 0;
  for (uint32_t position = 0; position < trace->n_containers && n_globs < MAX_GLOBS; position++) {
    const LvId id = trace->preorder[position];
    if (is_wanted && !is_wanted[id])
      continue;
    if (id == LV_ROOT)
      return;
    g_autofree char *path = lv_trace_dup_container_path(trace, id);
    add_option(command->line, "--containers", path);
    lv_scope_add_glob(scope, trace, path, NULL);
    position += trace->containers[id].n_descendants;
    n_globs++;
  }
}

static void add_colors(const Command *command) {
  for (char **rule = command->wanted->color_rules; *rule; rule++) {
    add_option(command->line, "--color", *rule);
    lv_view_add_color_rule(command->made, *rule, NULL);
  }
  /* The settings' options cover the scheme, and a figure ignores the theme. */
  command->made->colors = command->wanted->colors;
  lv_shared_names_unref(command->made->compared.names);
  command->made->compared.names = lv_shared_names_ref(command->wanted->compared.names);
  command->made->theme = command->wanted->theme;
}

static void add_appearance(const Command *command) {
  const LvView *wanted = command->wanted;
  LvView *made = command->made;
  if (lv_view_has_any_mark(wanted, LV_MARK_FLAME)) {
    add_word(command->line, "--flame");
    lv_view_set_mark_below(made, command->trace, LV_ROOT, LV_MARK_FLAME, true);
  }
  if (wanted->depth != LV_ALL_DEPTHS)
    add_number(command->line, "--depth", wanted->depth);
  if (wanted->is_bare)
    add_word(command->line, "--bare");
  if (wanted->heat_map != LV_NONE) {
    const char *metric = wanted->heat_metric ?: lv_trace_string(command->trace, wanted->heat_map);
    add_option(command->line, "--color-by", metric);
    lv_view_color_by_metric(made, command->trace, metric, NULL);
  }
  if (wanted->shows_waits)
    add_option(command->line, "--overlay", "waits");
  if (wanted->shows_critical_path)
    add_option(command->line, "--overlay", "critical-path");
  if (wanted->has_corrected_clocks != (wanted->shows_waits || wanted->shows_critical_path))
    add_option(command->line, "--clocks", wanted->has_corrected_clocks ? "corrected" : "recorded");
  made->shows_waits = wanted->shows_waits;
  made->shows_critical_path = wanted->shows_critical_path;
  made->has_corrected_clocks = wanted->has_corrected_clocks;
  made->depth = wanted->depth;
  made->is_bare = wanted->is_bare;
  made->shows_messages = wanted->shows_messages; /* the settings' options cover it */
  lv_view_copy_charts(made, wanted);
}

/* This and the next return whether the words make the picture that is wanted. */
static bool add_timeline(const Command *command) {
  const LvTrace *trace = command->trace;
  const LvView *wanted = command->wanted;
  g_auto(LvScope) scope = lv_scope_whole(trace);
  scope.from = wanted->from;
  scope.to = wanted->to;
  g_autofree bool *is_shown = g_new(bool, trace->n_containers);
  for (LvId id = 0; id < trace->n_containers; id++)
    is_shown[id] = !lv_view_has_mark(wanted, id, LV_MARK_HIDDEN);
  add_range(command, scope.from, scope.to);
  add_type(command, &scope);
  add_containers(command, is_shown, &scope);
  lv_view_narrow_to_scope(command->made, trace, &scope);
  add_colors(command);
  add_appearance(command);
  return lv_view_equal(command->made, wanted);
}

static void add_chart_options(GString *line, const LvChartKind *kind, LvOptionValues values) {
  for (LvOptionList option = kind->options; option && *option; option++) {
    g_autofree char *flag = g_strconcat("--", (*option)->name, NULL);
    g_auto(GStrv) texts = lv_option_dup_texts(*option, values);
    for (char **text = texts; *text; text++) {
      add_word(line, flag);
      if ((*option)->kind != LV_OPTION_FLAG)
        add_word(line, *text);
    }
  }
}

/* Of a view, only the scope and the colours matter to a chart. */
static bool add_chart(const Command *command, const LvChartKind *kind) {
  const LvTrace *trace = command->trace;
  add_option(command->line, "--view", kind->name);
  add_chart_options(command->line, kind, lv_view_get_chart_options(command->wanted, kind->name));
  g_auto(LvScope) wanted = lv_view_to_scope(command->wanted, trace);
  g_auto(LvScope) given = lv_scope_whole(trace);
  if (wanted.from < wanted.to)
    add_range(command, wanted.from, wanted.to);
  add_type(command, &given);
  add_containers(command, wanted.containers, &given);
  lv_view_narrow_to_scope(command->made, trace, &given);
  add_colors(command);
  g_auto(LvScope) made = lv_view_to_scope(command->made, trace);
  return lv_scope_same_rows(&made, &wanted, trace) &&
         lv_view_same_colors(command->made, command->wanted);
}

static void add_settings(GString *line, const LvFigureSettings *settings, const LvView *view) {
  g_autofree char *width = dup_number(settings->width);
  g_autofree char *height = dup_number(settings->height);
  const char *unit = settings->is_mm ? "mm" : "";
  g_autofree char *size = g_strconcat(width, unit, "x", height, unit, NULL);
  add_option(line, "--size", size);
  add_number(line, "--dpi", settings->dpi);
  add_number(line, "--font-size", settings->font_size);
  if (*settings->font != '\0')
    add_option(line, "--font", settings->font);
  if (*settings->title != '\0')
    add_option(line, "--title", settings->title);
  if (settings->palette != LV_FIGURE_PALETTE_VIEW)
    add_option(line, "--palette", lv_figure_palette_names[settings->palette]);
  else if (view->colors == LV_COLORS_CATEGORY)
    add_option(line, "--palette", lv_figure_palette_names[LV_FIGURE_PALETTE_COLOR_BLIND]);
  if (!settings->shows_legend)
    add_word(line, "--no-legend");
  if (!settings->chart && (!settings->shows_arrows || !view->shows_messages))
    add_word(line, "--no-messages");
}

static GString *begin_with_traces(const char *const *paths, const char *const *reader_options) {
  GString *line = begin_line(*paths);
  while (*++paths)
    add_operand(line, *paths);
  for (const char *const *option = reader_options; option && *option; option++) {
    g_autofree char *word = g_strconcat("--", *option, NULL);
    add_word(line, word);
  }
  return line;
}

char *lv_figure_dup_command(const LvTrace *trace, const char *const *paths,
                            const char *const *reader_options, const LvView *view,
                            const LvFigureSettings *settings, const char *output) {
  g_autoptr(GString) line = begin_with_traces(paths, reader_options);
  g_autoptr(LvView) made = lv_view_new(trace);
  const Command command = {line, trace, view, made};
  if (!(settings->chart ? add_chart(&command, settings->chart) : add_timeline(&command)))
    return NULL;
  add_settings(line, settings, view);
  add_option(line, "-o", output);
  return g_string_free(g_steal_pointer(&line), FALSE);
}

/* All but its range; or NULL. */
static char *dup_words_of_run(const LvComparedRun *run, const LvFigureSettings *settings) {
  const LvTrace *trace = lv_timeline_trace(run->timeline);
  g_autoptr(LvView) alone = lv_view_copy(run->view);
  lv_comparison_leave(alone);
  lv_view_show_all(alone);
  g_autoptr(LvView) made = lv_view_new(trace);
  g_autoptr(GString) words = g_string_new(NULL);
  if (!add_timeline(&(Command){words, trace, alone, made}))
    return NULL;
  add_settings(words, settings, alone);
  return g_string_free(g_steal_pointer(&words), FALSE);
}

static LvTime offset_of(const LvComparedRun *run) {
  return run->view->start - run->view->compared.origin;
}

static void add_axis(GString *line, const LvComparedRun *runs, size_t n_runs) {
  const size_t first = offset_of(runs) != 0 ? 0 : 1;
  size_t end = n_runs;
  while (first > 0 && end > first && offset_of(&runs[end - 1]) == 0)
    end--;
  for (size_t i = first; i < end; i++)
    add_time(&(Command){.line = line, .trace = lv_timeline_trace(runs[i].timeline)}, "--offset",
             offset_of(&runs[i]));
  const Command command = {.line = line, .trace = lv_timeline_trace(runs->timeline)};
  const LvView *view = runs->view;
  if (view->from != view->compared.start)
    add_time(&command, "--from", view->from - view->compared.origin);
  if (view->to != view->compared.end)
    add_time(&command, "--to", view->to - view->compared.origin);
}

char *lv_figure_dup_stack_command(const LvComparedRun *runs, size_t n_runs,
                                  const char *const *paths, const char *const *reader_options,
                                  const LvFigureSettings *settings, const char *output) {
  g_autofree char *words = dup_words_of_run(runs, settings);
  for (size_t i = 1; words && i < n_runs; i++) {
    g_autofree char *others = dup_words_of_run(&runs[i], settings);
    if (g_strcmp0(words, others) != 0)
      return NULL;
  }
  if (!words)
    return NULL;
  GString *line = begin_with_traces(paths, reader_options);
  add_axis(line, runs, n_runs);
  g_string_append(line, words);
  add_option(line, "-o", output);
  return g_string_free(line, FALSE);
}

char *lv_figure_dup_saved_command(const char *view_path, const char *output) {
  GString *line = begin_line(view_path);
  add_option(line, "-o", output);
  return g_string_free(line, FALSE);
}
