#include "analysis/search/query.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

#include "analysis/names.h"
#include "analysis/search/query-keywords.h"
#include "analysis/units.h"
#include "model/parallel.h"

#define VALUES_PER_JOB 16384

/* The last bit of LvConditions says that a list has been looked at. */
#define MAX_TERMS 7
#define IS_KNOWN (1U << MAX_TERMS)

/* This many attribute lists take a few milliseconds to look at. */
#define FEW_LISTS 10000

/* Both are case-folded, and empty for any. */
struct LvCondition {
  char *key;
  char *value;
};

static bool is_like(const char *text, const char *pattern) {
  if (*pattern == '\0')
    return true;
  g_autofree char *folded = lv_name_dup_folded(text);
  return lv_name_matches(folded, pattern);
}

static bool meets(const LvTrace *trace, const LvAttribute *attribute,
                  const struct LvCondition *term) {
  if (!is_like(lv_trace_string(trace, attribute->name), term->key))
    return false;
  g_autofree char *text = lv_trace_dup_attribute_text(trace, attribute);
  return is_like(text, term->value);
}

LvConditions lv_query_met(const LvQuery *query, LvId attributes) {
  if (attributes == LV_NO_ATTRIBUTES || query->n_terms == 0)
    return 0;
  LvConditions met = __atomic_load_n(&query->met[attributes], __ATOMIC_RELAXED);
  if (met == 0) {
    size_t n_attributes = 0;
    const LvAttribute *list = lv_trace_attributes(query->trace, attributes, &n_attributes);
    met = IS_KNOWN;
    for (unsigned term = 0; term < query->n_terms; term++)
      for (size_t i = 0; i < n_attributes && (met >> term & 1) == 0; i++)
        met |= meets(query->trace, &list[i], &query->terms[term]) << term;
    __atomic_store_n(&query->met[attributes], met, __ATOMIC_RELAXED);
  }
  return met & ~IS_KNOWN;
}

static char *dup_unquoted(const char *text) {
  g_autoptr(GString) bare = g_string_new(text);
  g_string_replace(bare, "\"", "", 0);
  return lv_name_dup_folded(bare->str);
}

static bool add_term(LvQuery *query, const char *key, const char *value, GError **error) {
  if (query->n_terms == MAX_TERMS) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                _("A search takes up to %d attributes."), MAX_TERMS);
    return false;
  }
  query->conditions |= 1U << query->n_terms;
  query->terms[query->n_terms++] = (struct LvCondition){dup_unquoted(key), dup_unquoted(value)};
  return true;
}

static bool add_duration(LvQuery *query, const char *sign, const char *text, GError **error) {
  LvTimeSpec spec;
  if (!lv_time_spec_parse(&spec, text, error))
    return false;
  const LvTime ticks =
      lv_time_spec_resolve(&spec, query->trace) - (spec.is_share ? query->trace->info.start : 0);
  const bool is_strict = sign[1] == '\0';
  if (*sign == '>')
    query->least = MAX(query->least, ticks + is_strict);
  else
    query->most = MIN(query->most, ticks - is_strict);
  query->takes_events = false;
  return true;
}

static bool add_part(LvQuery *query, const GMatchInfo *match, GError **error) {
  g_autofree char *keyword = g_match_info_fetch_named(match, "keyword");
  if (*keyword != '\0') {
    g_autofree char *first = g_match_info_fetch_named(match, "first");
    g_autofree char *last = g_match_info_fetch_named(match, "last");
    return lv_query_apply_keyword(query, keyword, first, last ? last : "", error);
  }
  g_autofree char *sign = g_match_info_fetch_named(match, "sign");
  g_autofree char *time = g_match_info_fetch_named(match, "time");
  g_autofree char *key = g_match_info_fetch_named(match, "key");
  g_autofree char *value = g_match_info_fetch_named(match, "value");
  return *sign != '\0' ? add_duration(query, sign, time, error)
                       : add_term(query, key, value, error);
}

/* Takes all other parts, and leaves the plain words in `name`. A "<" within a word is a template's,
 * as in "array<3>", unless a unit of time follows. */
static bool parse(LvQuery *query, const char *text, GString *name, GError **error) {
  g_autoptr(GRegex) word = g_regex_new(
      LV_KEYWORD_PATTERN
      "|"
      "(?<sign>[<>]=?)\\s*(?<time>[\\d.][^\\s<>]*+(?!>(?!=?\\.?\\d))(?:\\s+[mnpuµμ]?s(?!\\S))?|$)|"
      "(?<key>(?:\"[^\"]*\"|[^\\s\"=<>])*+)(?<!operator)=(?<value>(?:\"[^\"]*\"?|[^\\s\"])*+)|"
      "(?<name>(?:\"[^\"]*\"?|(?!>=?\\.?\\d|<=?[\\d.]+[mnpuµμ]?s\\b)[^\\s\"])++)",
      0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  bool has_parts = false;
  for (g_regex_match(word, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    has_parts = true;
    g_autofree char *part = g_match_info_fetch_named(match, "name");
    if (part && *part)
      g_string_append_printf(name, name->len > 0 ? " %s" : "%s", part);
    else if (!add_part(query, match, error))
      return false;
  }
  if (has_parts)
    return true;
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _("Type what to find."));
  return false;
}

typedef struct {
  LvQuery *query;
  const char *pattern;
} Naming;

static void name_values(size_t first, size_t end, unsigned worker, void *data) {
  const Naming *naming = data;
  LvQuery *query = naming->query;
  const LvTrace *trace = query->trace;
  for (size_t id = first; id < end; id++) {
    const LvValue *value = &trace->values[id];
    query->names_value[id] = query->names_type[value->type] ||
                             lv_name_is_found(lv_trace_string(trace, value->name), naming->pattern);
  }
}

/* Returns whether any state or event has such a name. */
static bool match_names(LvQuery *query, const char *pattern) {
  const LvTrace *trace = query->trace;
  bool has_any = false;
  for (LvId id = 0; id < trace->n_types; id++) {
    const LvType *type = &trace->types[id];
    query->names_type[id] = type->kind == LV_KIND_EVENT &&
                            lv_name_is_found(lv_trace_string(trace, type->name), pattern);
    has_any |= query->names_type[id];
  }
  lv_parallel_for_ranges(trace->n_values, VALUES_PER_JOB, name_values, &(Naming){query, pattern});
  return has_any || memchr(query->names_value, true, trace->n_values) != NULL;
}

/* Spares a slip of the finger the look at every call. */
static void rule_out_unmet_conditions(LvQuery *query) {
  const LvTrace *trace = query->trace;
  if (trace->n_attribute_lists > FEW_LISTS)
    return;
  LvConditions met = 0;
  for (LvId list = 0; list < trace->n_attribute_lists && met != query->conditions; list++)
    met |= lv_query_met(query, list);
  if (met == query->conditions)
    return;
  memset(query->names_value, 0, trace->n_values * sizeof(bool));
  memset(query->names_type, 0, trace->n_types * sizeof(bool));
}

static void apply_names(LvQuery *query) {
  const LvTrace *trace = query->trace;
  const LvId type_name = query->scope.type_name;
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvId value = trace->paths[id].value;
    query->takes_path[id] &=
        query->names_value[value] &&
        (type_name == LV_NONE || trace->types[trace->values[value].type].name == type_name);
  }
  if (query->takes_events)
    return;
  memset(query->names_value, 0, trace->n_values * sizeof(bool));
  memset(query->names_type, 0, trace->n_types * sizeof(bool));
}

LvQuery *lv_query_new_for_paths(LvTrace *trace, const LvScope *scope, bool *takes_path) {
  LvQuery *query = g_atomic_rc_box_new0(LvQuery);
  query->trace = lv_trace_ref(trace);
  query->takes_path = takes_path;
  query->takes_path[LV_EMPTY_PATH] = false;
  query->most = INT64_MAX;
  query->scope = lv_scope_copy(scope, trace);
  query->names_value = g_new0(bool, trace->n_values + 1);
  query->names_type = g_new0(bool, trace->n_types);
  query->terms = g_new0(struct LvCondition, MAX_TERMS);
  return query;
}

LvQuery *lv_query_new_for_bursts(LvTrace *trace, const LvScope *scope) {
  LvQuery *query = lv_query_new_for_paths(trace, scope, g_new0(bool, trace->n_paths));
  query->useful = lv_useful_new(trace, scope);
  return query;
}

LvQuery *lv_query_new(LvTrace *trace, const char *text, GError **error) {
  const LvScope whole = lv_scope_whole(trace);
  g_autoptr(LvQuery) query = lv_query_new_for_paths(
      trace, &whole, memset(g_new(bool, trace->n_paths), true, trace->n_paths));
  query->takes_events = true;
  g_autoptr(GString) name = g_string_new("");
  if (!parse(query, text, name, error))
    return NULL;
  g_autofree char *pattern = dup_unquoted(name->str);
  if (!match_names(query, pattern) && *pattern != '\0') {
    match_names(query, "");
    if (!add_term(query, "", pattern, error))
      return NULL;
  }
  if (query->n_terms > 0)
    query->met = g_new0(LvConditions, trace->n_attribute_lists);
  rule_out_unmet_conditions(query);
  apply_names(query);
  if (query->wants_bursts)
    memset(query->takes_path, 0, trace->n_paths * sizeof(bool));
  if (query->wants_bursts && !query->wants_name && name->len == 0 && query->n_terms == 0)
    query->useful = lv_useful_new(trace, &query->scope);
  query->scope.to = MAX(query->scope.to, query->scope.from);
  return g_steal_pointer(&query);
}

bool lv_query_takes_track(const LvQuery *query, const LvTrack *track) {
  if (!query->useful)
    return lv_scope_has_track(&query->scope, query->trace, track);
  const LvThread *thread = lv_useful_find_thread(query->useful, track->container);
  return thread && thread->track == track;
}

bool lv_query_is_by_name(const LvQuery *query) {
  const LvScope *scope = &query->scope;
  return query->least == 0 && query->most == INT64_MAX && query->conditions == 0 &&
         !query->useful && !scope->containers && scope->from == query->trace->info.start &&
         scope->to == query->trace->info.end;
}

LvQuery *lv_query_ref(LvQuery *query) {
  return g_atomic_rc_box_acquire(query);
}

static void clear_query(void *data) {
  LvQuery *query = data;
  for (unsigned i = 0; i < query->n_terms; i++) {
    g_free(query->terms[i].key);
    g_free(query->terms[i].value);
  }
  g_free(query->terms);
  g_free(query->met);
  lv_scope_clear(&query->scope);
  g_clear_pointer(&query->useful, lv_useful_free);
  g_free(query->takes_path);
  g_free(query->names_value);
  g_free(query->names_type);
  lv_trace_unref(query->trace);
}

void lv_query_unref(LvQuery *query) {
  g_atomic_rc_box_release_full(query, clear_query);
}
