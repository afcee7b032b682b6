#include "render/saving/destination.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

#include "analysis/units.h"

#define MARGINS_TO_A_RANGE 20
#define ZOOM_FROM_WHOLE_RUN 10

static bool parse_time(const LvTrace *trace, const char *text, LvTime *time, GError **error) {
  LvTimeSpec spec;
  if (!lv_time_spec_parse(&spec, text, error))
    return false;
  *time = lv_time_spec_resolve(&spec, trace);
  return true;
}

static bool check_in_run(const LvTrace *trace, LvTime from, LvTime to, GError **error) {
  const LvTraceInfo *run = &trace->info;
  if (from == to ? from >= run->start && to <= run->end : from < run->end && to > run->start)
    return true;
  g_autofree char *start = lv_format_exact_time(trace, run->start);
  g_autofree char *end = lv_format_exact_time(trace, run->end);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _("The run lasts from %s to %s."),
              start, end);
  return false;
}

bool lv_destination_parse(const LvTrace *trace, const char *text, LvTime *from, LvTime *to,
                          GError **error) {
  g_autofree char *stripped = g_strstrip(g_strdup(text));
  /* A minus at the start or in an exponent is a sign. */
  g_auto(GStrv) ends = g_regex_split_simple(
      "(?<=[^eE\\s])\\s*(?:\\.\\.|to|–|(?<!\\.\\.|to|–|-)-)\\s*", stripped, 0, 0);
  const guint n_ends = g_strv_length(ends);
  const char *last = n_ends == 2 ? ends[1] : stripped;
  LvTime a = 0;
  LvTime b = 0;
  if (!parse_time(trace, last, &b, error))
    return false;
  a = b;
  if (n_ends == 2) {
    const bool is_bare = g_ascii_isdigit(ends[0][strlen(ends[0]) - 1]);
    const char *unit = last + strspn(last, "+-.,0123456789eE");
    g_autofree char *first = g_strconcat(ends[0], is_bare ? unit : "", NULL);
    if (!parse_time(trace, first, &a, error))
      return false;
  }
  *from = MIN(a, b);
  *to = MAX(a, b);
  return check_in_run(trace, *from, *to, error);
}

void lv_destination_show(LvView *view, LvTime from, LvTime to) {
  if (from < to) {
    const LvTime margin = (to - from) / MARGINS_TO_A_RANGE;
    lv_view_set_range(view, from - margin, to + margin);
    return;
  }
  if (lv_view_shows_all(view))
    lv_view_zoom(view, ZOOM_FROM_WHOLE_RUN, 0);
  lv_view_move_to(view, from - (view->to - view->from) / 2);
}
