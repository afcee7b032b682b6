#include "cli/render-chart.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "cli/console.h"
#include "cli/render-source.h"
#include "render/charts/chart-picture.h"
#include "render/view-scope.h"

#define SUMMARY_COLUMN 51 /* as among the options above */

static size_t count_entries(const LvOptionEntries *entries) {
  size_t count = 0;
  while (lv_option_entries_get(entries)[count].long_name != NULL)
    count++;
  return count;
}

static void print_options(const LvChartKind *kind) {
  g_autoptr(LvOptionEntries) entries = lv_option_entries_new();
  lv_option_entries_add(entries, kind->options);
  if (count_entries(entries) == 0)
    return;
  printf(_("Options of --view %s:\n"), kind->name);
  for (const GOptionEntry *entry = lv_option_entries_get(entries); entry->long_name; entry++) {
    const char *value = entry->arg_description;
    g_autofree char *usage =
        g_strconcat("  --", entry->long_name, value ? "=" : "", value ? _(value) : "", NULL);
    const int gap = SUMMARY_COLUMN - (int)lv_text_width(usage);
    printf("%s%s%*s%s\n", usage, gap < 2 ? "\n" : "", gap < 2 ? SUMMARY_COLUMN : gap, "",
           _(entry->description));
  }
  putchar('\n');
}

bool lv_render_chart_parse(LvInvocation *invocation, LvOptionEntries *entries, GError **error) {
  const size_t n_own = count_entries(entries);
  for (const LvChartKind *const *kind = lv_chart_kinds; *kind != NULL; kind++)
    lv_option_entries_add(entries, (*kind)->options);
  const size_t n_all = count_entries(entries);
  g_autofree GOptionEntry *all =
      g_memdup2(lv_option_entries_get(entries), (n_all + 1) * sizeof *all);
  for (size_t i = n_own; i < n_all; i++)
    all[i].flags |= G_OPTION_FLAG_HIDDEN;

  g_autoptr(GError) failure = NULL;
  if (lv_invocation_parse(invocation, LV_TAKES_SCOPE | LV_TAKES_OTHERS, all, &failure))
    return true;
  if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_FAILED_HANDLED)) {
    for (const LvChartKind *const *kind = lv_chart_kinds; *kind != NULL; kind++)
      print_options(*kind);
  }
  g_propagate_error(error, g_steal_pointer(&failure));
  return false;
}

static LvScope scope_of(const LvView *view, const LvInvocation *invocation) {
  g_autoptr(LvView) chosen = lv_view_copy(view);
  if (invocation->scope.containers != NULL)
    lv_selection_take_containers(&chosen->selection, invocation->trace, NULL);
  LvScope scope = lv_view_to_scope(chosen, invocation->trace);
  if (!view->compared.is_set)
    lv_render_source_override_range(invocation, &scope.from, &scope.to);
  return scope;
}

static GStrv dup_options(const LvChartKind *kind, LvOptionValues saved, LvOptionValues given) {
  GStrv values = g_strdupv((char **)saved);
  for (LvOptionList option = kind->options; option != NULL && *option != NULL; option++) {
    g_auto(GStrv) texts = lv_option_dup_texts(*option, given);
    if (*texts == NULL)
      continue;
    g_auto(GStrv) earlier = values;
    values = lv_option_values_replace((LvOptionValues)earlier, (*option)->name,
                                      (const char *const *)texts);
  }
  return values;
}

LvPicture *lv_render_chart_new_picture(const LvInvocation *invocation, const LvView *view,
                                       LvOptionValues given, const LvFigureSettings *settings,
                                       GError **error) {
  const LvChartKind *kind = settings->chart;
  g_auto(LvScope) scope = scope_of(view, invocation);
  g_auto(GStrv) options = dup_options(kind, lv_view_get_chart_options(view, kind->name), given);
  LvRequest request = lv_invocation_request(invocation, (LvOptionValues)options);
  request.scope = &scope;
  request.n_others = kind->takes_others ? request.n_others : 0;
  LvPicture *picture = lv_chart_picture_new(kind, &request, view, settings, error);
  if (picture != NULL)
    lv_console_report_notes(lv_chart_picture_get_chart(picture)->table->notes);
  return picture;
}
