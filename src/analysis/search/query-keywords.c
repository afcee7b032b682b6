#include "analysis/search/query-keywords.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

#include "analysis/container-names.h"
#include "analysis/units.h"

/* Within quotes, a quote is written twice. */
static char *dup_unquoted(const char *text) {
  if (*text != '"')
    return g_strdup(text);
  GString *bare = g_string_new_len(text + 1, (gssize)strlen(text) - 2);
  g_string_replace(bare, "\"\"", "\"", 0);
  return g_string_free(bare, FALSE);
}

static void append_quoted(GString *query, const char *name) {
  g_autoptr(GString) doubled = g_string_new(name);
  g_string_replace(doubled, "\"", "\"\"", 0);
  g_string_append_printf(query, "\"%s\"", doubled->str);
}

static void keep_call_path(LvQuery *query, const char *text) {
  const LvTrace *trace = query->trace;
  g_autofree const char **rests = g_new(const char *, trace->n_paths);
  rests[LV_EMPTY_PATH] = text;
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    rests[id] = lv_path_text_skip(rests[path->parent], lv_path_name(trace, id), path->depth);
    query->takes_path[id] &= rests[id] && *rests[id] == '\0';
  }
}

static void keep_name(LvQuery *query, const char *text) {
  const LvTrace *trace = query->trace;
  for (LvId id = 1; id < trace->n_paths; id++) {
    query->takes_path[id] &= g_str_equal(lv_path_name(trace, id), text);
  }
}

/* Never empty; NULL on failure. */
static GArray *find_containers(const LvTrace *trace, const char *typed, GError **error) {
  g_autofree char *text = dup_unquoted(typed);
  g_autoptr(GArray) found = lv_containers_find(trace, text);
  if (found->len > 0)
    return g_steal_pointer(&found);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There is no container “%s”."), text);
  return NULL;
}

static bool add_containers(LvQuery *query, const char *first, const char *last, GError **error) {
  const LvTrace *trace = query->trace;
  g_autoptr(GArray) firsts = find_containers(trace, first, error);
  if (!firsts)
    return false;
  if (*last == '\0') {
    for (guint i = 0; i < firsts->len; i++)
      lv_scope_add_container(&query->scope, trace, g_array_index(firsts, LvId, i));
    return true;
  }
  g_autoptr(GArray) lasts = find_containers(trace, last, error);
  if (!lasts)
    return false;
  if (!query->scope.containers)
    query->scope.containers = g_new0(bool, trace->n_containers);
  for (uint32_t position = trace->containers[g_array_index(firsts, LvId, 0)].position;
       position <= trace->containers[g_array_index(lasts, LvId, lasts->len - 1)].position;
       position++)
    query->scope.containers[trace->preorder[position]] = true;
  return true;
}

static bool set_edge(LvQuery *query, LvTime *edge, const char *text, GError **error) {
  LvTimeSpec spec;
  if (!lv_time_spec_parse(&spec, text, error))
    return false;
  const LvTime time = lv_time_spec_resolve(&spec, query->trace);
  *edge = CLAMP(time, query->trace->info.start, query->trace->info.end);
  return true;
}

bool lv_query_apply_keyword(LvQuery *query, const char *keyword, const char *first,
                            const char *last, GError **error) {
  if (g_str_equal(keyword, "in"))
    return add_containers(query, first, last, error);
  g_autofree char *text = dup_unquoted(first);
  if (g_str_equal(keyword, "from"))
    return set_edge(query, &query->scope.from, text, error);
  if (g_str_equal(keyword, "to"))
    return set_edge(query, &query->scope.to, text, error);

  query->takes_events = false;
  query->wants_name |= g_str_equal(keyword, "path") || g_str_equal(keyword, "state");
  if (g_str_equal(keyword, "path"))
    keep_call_path(query, text);
  else if (g_str_equal(keyword, "is"))
    query->wants_bursts = true;
  else if (g_str_equal(keyword, "type"))
    return lv_scope_set_type(&query->scope, query->trace, text, error);
  else
    keep_name(query, text);
  return true;
}

static void begin_part(GString *query, const char *prefix) {
  g_string_append_printf(query, query->len > 0 ? " %s" : "%s", prefix);
}

void lv_query_append_name(GString *query, const char *keyword, const char *name) {
  begin_part(query, keyword);
  g_string_append_c(query, ':');
  if (*name == '\0' || *name == ':' || !g_str_is_ascii(name) || strpbrk(name, "\" \t\n\r\v\f"))
    append_quoted(query, name);
  else
    g_string_append(query, name);
}

void lv_query_append_time(GString *query, const char *prefix, const LvTrace *trace, LvTime ticks) {
  static const char *const units[] = {"s", "ms", "us", "ns"};
  const int64_t per_second = trace->info.ticks_per_second;
  LvTickSum scaled = ticks;
  size_t unit = 0;
  for (; scaled != 0 && ABS(scaled) * 100 < (LvTickSum)per_second * 99 && unit < 3; unit++)
    scaled *= 1000;

  /* The fewest decimals that lead back to this tick. */
  char text[LV_DECIMAL_SIZE + sizeof "ms"];
  for (int decimals = 0; decimals <= lv_exact_decimals(trace); decimals++) {
    g_stpcpy(lv_write_decimal(text, scaled, per_second, decimals), units[unit]);
    LvTimeSpec spec;
    if (lv_time_spec_parse(&spec, text, NULL) && lv_time_spec_resolve(&spec, trace) == ticks)
      break;
  }
  begin_part(query, prefix);
  g_string_append(query, text);
}

void lv_query_append_container(GString *query, const LvTrace *trace, LvId container) {
  g_autofree char *path = lv_trace_dup_container_path(trace, container);
  lv_query_append_name(query, "in", path);
}

static void append_run(GString *query, const LvTrace *trace, LvId first, LvId last) {
  if (first == last && trace->containers[first].n_descendants == 0) {
    lv_query_append_container(query, trace, first);
    return;
  }
  g_autofree char *first_path = lv_trace_dup_container_path(trace, first);
  g_autofree char *last_path = lv_trace_dup_container_path(trace, last);
  begin_part(query, "in:");
  append_quoted(query, first_path);
  g_string_append(query, "..");
  append_quoted(query, last_path);
}

void lv_query_append_containers(GString *query, const LvTrace *trace, const bool *flags) {
  LvId first = LV_NONE;
  LvId last = LV_NONE;
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    if (trace->containers[id].n_tracks == 0)
      continue;
    if (flags[id]) {
      first = first == LV_NONE ? id : first;
      last = id;
    } else if (first != LV_NONE) {
      append_run(query, trace, first, last);
      first = LV_NONE;
    }
  }
  if (first != LV_NONE)
    append_run(query, trace, first, last);
}
