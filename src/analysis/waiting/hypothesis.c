#include "analysis/waiting/hypothesis.h"

#include <glib/gi18n-lib.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "analysis/usage.h"

#define MOST_FACTOR 1e6

enum {
  WORK_USEFUL,
  WORK_GAPS,
};

static const LvTerm unnamed_work[] = {
    [WORK_USEFUL] = {"useful", N_("All useful time")},
    [WORK_GAPS] = {"gaps", N_("Gaps between calls")},
    {NULL, NULL},
};

static bool refuse(const char *text, const char *advice, GError **error) {
  g_autofree char *printable = lv_name_dup_printable(text);
  return lv_usage_error(error, _("“%s” is not understood. %s"), printable, advice);
}

/* The last “=” divides, since a name such as “operator=” may have its own. */
static bool parse_scaling(const char *text, size_t *name_length, double *factor) {
  const char *sign = strrchr(text, '=');
  if (sign == NULL || sign == text)
    return false;
  g_autofree char *number = g_strdelimit(g_strstrip(g_strdup(sign + 1)), ",", '.');
  char *end = NULL;
  *name_length = (size_t)(sign - text);
  *factor = g_ascii_strtod(number, &end);
  return end != number && *end == '\0' && *factor >= 0 && *factor <= MOST_FACTOR;
}

static bool check_scaling(const char *text, GError **error) {
  size_t name_length = 0;
  double factor = 0;
  return parse_scaling(text, &name_length, &factor) ||
         refuse(text, _("Give a state and a factor from 0 to a million, as in solve=0.5."), error);
}

static bool parse_rule(const char *text, LvMessageRule *rule) {
  g_autofree char *copy = g_strstrip(g_strdup(text));
  rule->is_about_tag = g_str_has_prefix(copy, "tag");
  if (!rule->is_about_tag && !g_str_has_prefix(copy, "size"))
    return false;
  char *rest = g_strchug(copy + strlen(rule->is_about_tag ? "tag" : "size"));
  const char relation = *rest;
  if (relation != '<' && relation != '>' && relation != '=')
    return false;
  const bool is_strict = rest[1] != '=';
  rest = g_strchug(rest + 2 - is_strict);
  int64_t bound = 0;
  if (rule->is_about_tag ? !g_ascii_string_to_signed(rest, 10, 0, INT64_MAX, &bound, NULL)
                         : !lv_bytes_parse(rest, &bound))
    return false;
  bound = MIN(bound, INT64_MAX - 1);
  rule->least = relation == '<' ? 0 : bound + (relation == '>' && is_strict);
  rule->most = relation == '>' ? INT64_MAX : bound - (relation == '<' && is_strict);
  return true;
}

static bool check_rule(const char *text, GError **error) {
  LvMessageRule rule;
  return parse_rule(text, &rule) ||
         refuse(text, _("Compare the size or the tag with a number, as in size<=1k or tag=7."),
                error);
}

static bool is_state_of(const LvHypothesis *hypothesis, const LvValue *value) {
  const LvType *type = &hypothesis->trace->types[value->type];
  const LvId wanted = hypothesis->scope.type_name;
  return type->kind == LV_KIND_STATE && (wanted == LV_NONE || type->name == wanted);
}

/* A flag for each value: those spelt so, or else displayed so, or else matched by the glob. NULL if
 * there is none. */
static bool *find_values(const LvHypothesis *hypothesis, const char *wanted) {
  const LvTrace *trace = hypothesis->trace;
  g_autofree bool *is_named = g_new0(bool, trace->n_values + 1);
  bool has_any = false;
  for (int attempt = 0; attempt < 3 && !has_any; attempt++) {
    for (LvId id = 0; id < trace->n_values; id++) {
      if (!is_state_of(hypothesis, &trace->values[id]))
        continue;
      const char *name = lv_trace_string(trace, trace->values[id].name);
      g_autofree char *displayed = attempt > 0 ? lv_name_dup_display(name) : NULL;
      is_named[id] =
          attempt < 2 ? g_str_equal(displayed ?: name, wanted) : lv_name_matches(displayed, wanted);
      has_any |= is_named[id];
    }
  }
  return has_any ? g_steal_pointer(&is_named) : NULL;
}

static void find_teams(const LvTrace *trace, LvChange *change) {
  g_autofree bool *leads_team = g_new0(bool, trace->n_paths);
  bool has_any = false;
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    leads_team[id] =
        leads_team[path->parent] ||
        (change->covers[path->parent] != LV_COVER_NEVER &&
         lv_name_is_parallel_region(lv_trace_string(trace, trace->values[path->value].name)));
    has_any |= leads_team[id];
  }
  change->leads_team = has_any ? g_steal_pointer(&leads_team) : NULL;
}

/* Returns whether the state is MPI's. */
static bool cover_state(const LvHypothesis *hypothesis, LvChange *change, const bool *is_named) {
  const LvTrace *trace = hypothesis->trace;
  const bool *is_in_mpi = hypothesis->useful->is_in_mpi;
  bool has_work = false;
  bool has_mpi = false;
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    const LvCover outer = change->covers[path->parent];
    if (is_named[path->value]) {
      change->covers[id] = LV_COVER_ALWAYS;
      change->is_in_type[trace->values[path->value].type] = true;
      has_work |= !is_in_mpi[id];
      has_mpi |= is_in_mpi[id];
    } else if (outer != LV_COVER_NEVER) {
      const bool is_whole = change->kind == LV_CHANGE_REMOVE || is_in_mpi[path->parent];
      change->covers[id] = is_whole ? outer : LV_COVER_IF_USEFUL;
    }
  }
  find_teams(trace, change);
  return has_mpi && !has_work;
}

static bool add_change(LvHypothesis *hypothesis, LvChangeKind kind, const char *name, double factor,
                       GError **error) {
  const LvTrace *trace = hypothesis->trace;
  g_autofree bool *is_named = find_values(hypothesis, name);
  LvChange *change = &hypothesis->changes[hypothesis->n_changes++];
  *change = (LvChange){.kind = kind,
                       .factor = factor,
                       .label = lv_name_dup_display(name),
                       .is_a_state = is_named != NULL,
                       .covers = g_new0(uint8_t, trace->n_paths),
                       .is_in_type = g_new0(bool, trace->n_types)};
  if (is_named != NULL) {
    if (!cover_state(hypothesis, change, is_named) || kind != LV_CHANGE_BALANCE)
      return true;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                _("“%s” is an MPI call, whose time follows from the other ranks. Balance the work "
                  "before it."),
                change->label);
    return false;
  }
  if (g_str_equal(name, unnamed_work[WORK_USEFUL].id)) {
    memset(change->covers, LV_COVER_IF_USEFUL, trace->n_paths);
    return true;
  }
  if (g_str_equal(name, unnamed_work[WORK_GAPS].id)) {
    change->covers[LV_EMPTY_PATH] = LV_COVER_ALWAYS;
    return true;
  }
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
              _("There is no state “%s”. The profile lists those of the trace; “useful” stands for "
                "all useful time, and “gaps” for the time between calls."),
              change->label);
  return false;
}

static bool add_changes(LvHypothesis *hypothesis, const LvOption *option, LvChangeKind kind,
                        LvOptionValues options, GError **error) {
  g_auto(GStrv) texts = lv_option_dup_texts(option, options);
  for (char **text = texts; *text != NULL; text++) {
    size_t name_length = strlen(*text);
    double factor = 0;
    if (kind == LV_CHANGE_SCALE)
      parse_scaling(*text, &name_length, &factor);
    /* What is balanced once is balanced. */
    else if (g_strv_contains((const char *const *)text + 1, *text))
      continue;
    g_autofree char *name = g_strndup(*text, name_length);
    if (!add_change(hypothesis, kind, name, factor, error))
      return false;
  }
  return true;
}

static bool narrow_scope(LvHypothesis *hypothesis, LvOptionValues options, GError **error) {
  const LvTrace *trace = hypothesis->trace;
  g_auto(GStrv) globs = lv_option_dup_texts(&lv_what_if_on, options);
  g_auto(LvScope) named = lv_scope_whole(trace);
  for (char **glob = globs; *glob != NULL; glob++) {
    if (!lv_scope_add_glob(&named, trace, *glob, error))
      return false;
  }
  if (named.containers == NULL)
    return true;
  for (LvId id = 0; id < trace->n_containers; id++)
    named.containers[id] &= lv_scope_has_container(&hypothesis->scope, id);
  g_free(hypothesis->scope.containers);
  hypothesis->scope.containers = g_steal_pointer(&named.containers);
  return true;
}

LvHypothesis *lv_hypothesis_new(LvTrace *trace, const LvScope *scope, LvOptionValues options,
                                GError **error) {
  const unsigned n_options = options != NULL ? g_strv_length((char **)options) : 0;
  g_auto(LvScope) whole = lv_scope_whole(trace);
  g_autoptr(LvHypothesis) hypothesis = g_new(LvHypothesis, 1);
  *hypothesis = (LvHypothesis){.trace = trace,
                               .scope = lv_scope_copy(scope ?: &whole, trace),
                               .useful = lv_useful_new(trace, &whole),
                               .changes = g_new(LvChange, n_options),
                               .rules = g_new(LvMessageRule, n_options),
                               .is_network_ideal =
                                   lv_option_text(&lv_what_if_ideal_network, options) != NULL};
  g_auto(GStrv) rules = lv_option_dup_texts(&lv_what_if_drop_messages, options);
  for (char **rule = rules; *rule != NULL; rule++)
    parse_rule(*rule, &hypothesis->rules[hypothesis->n_rules++]);
  if (!narrow_scope(hypothesis, options, error) ||
      !add_changes(hypothesis, &lv_what_if_scale, LV_CHANGE_SCALE, options, error) ||
      !add_changes(hypothesis, &lv_what_if_balance, LV_CHANGE_BALANCE, options, error) ||
      !add_changes(hypothesis, &lv_what_if_remove, LV_CHANGE_REMOVE, options, error))
    return NULL;
  return g_steal_pointer(&hypothesis);
}

void lv_hypothesis_free(LvHypothesis *hypothesis) {
  for (unsigned i = 0; i < hypothesis->n_changes; i++) {
    g_free(hypothesis->changes[i].label);
    g_free(hypothesis->changes[i].covers);
    g_free(hypothesis->changes[i].leads_team);
    g_free(hypothesis->changes[i].is_in_type);
  }
  g_free(hypothesis->changes);
  g_free(hypothesis->rules);
  lv_useful_free(hypothesis->useful);
  lv_scope_clear(&hypothesis->scope);
  g_free(hypothesis);
}

const LvOption lv_what_if_scale = {
    .name = "scale",
    .title = N_("Scale"),
    .summary = N_("Multiply the time of a state, or of “useful” or “gaps”, by a factor"),
    .placeholder = N_("STATE=FACTOR"),
    .kind = LV_OPTION_TEXT,
    .repeats = true,
    .check = check_scaling,
};

const LvOption lv_what_if_balance = {
    .name = "balance",
    .title = N_("Balance"),
    .summary = N_("Share the work of a state evenly among the threads that do it"),
    .placeholder = N_("STATE"),
    .kind = LV_OPTION_STATE,
    .repeats = true,
    .choices = unnamed_work,
};

const LvOption lv_what_if_remove = {
    .name = "remove",
    .title = N_("Remove"),
    .summary = N_("Leave out a state with all that it calls, also its messages"),
    .placeholder = N_("STATE"),
    .kind = LV_OPTION_STATE,
    .repeats = true,
    .choices = unnamed_work,
};

const LvOption lv_what_if_drop_messages = {
    .name = "drop-messages",
    .title = N_("Drop messages"),
    .summary = N_("Leave out the messages of some sizes or tags"),
    .placeholder = "size<=N",
    .kind = LV_OPTION_TEXT,
    .repeats = true,
    .check = check_rule,
};

const LvOption lv_what_if_ideal_network = {
    .name = "ideal-network",
    .title = N_("Ideal network"),
    .summary = N_("Let messages and collectives take no time but that of waiting"),
    .kind = LV_OPTION_FLAG,
};

const LvOption lv_what_if_on = {
    .name = "on",
    .title = N_("Only on"),
    .summary = N_("Make the changes only on the containers whose name or path matches"),
    .placeholder = N_("GLOB"),
    .kind = LV_OPTION_TEXT,
    .repeats = true,
};
