/* OpenMP teams. A trace marks the fork on one thread and the region's function on each, so a team
 * is the threads that ran a function during a fork. A nested region counts as part of its outer. */
#include "session.h"

#include "model/scratch-sort.h"

typedef struct {
  PrvSession *session;
  LvId value;
  GHashTable *groups; /* by the members' bytes */
  GArray *parts;      /* of PrvTeamSpan: the team at hand */
} Teams;

static int compare_spans(const void *first, const void *second) {
  const PrvTeamSpan *a = first;
  const PrvTeamSpan *b = second;
  if (a->task != b->task)
    return LV_COMPARE(a->task, b->task);
  return a->begun.time != b->begun.time ? LV_COMPARE(a->begun.time, b->begun.time)
                                        : LV_COMPARE(b->is_fork, a->is_fork);
}

static int compare_threads(const void *first, const void *second) {
  return LV_COMPARE(((const PrvTeamSpan *)first)->thread, ((const PrvTeamSpan *)second)->thread);
}

/* Leaves one part for each thread. */
static void merge_parts(GArray *parts) {
  g_array_sort(parts, compare_threads);
  PrvTeamSpan *part = (PrvTeamSpan *)parts->data;
  guint n_merged = 0;
  for (guint i = 0; i < parts->len; i++) {
    if (n_merged == 0 || part[n_merged - 1].thread != part[i].thread)
      part[n_merged++] = part[i];
    else if (part[i].done.time > part[n_merged - 1].done.time)
      part[n_merged - 1].done = part[i].done;
  }
  g_array_set_size(parts, n_merged);
}

static LvId find_group(Teams *teams) {
  const guint n_members = teams->parts->len;
  LvId *members = g_new(LvId, n_members);
  for (guint i = 0; i < n_members; i++)
    members[i] =
        teams->session->objects.threads[g_array_index(teams->parts, PrvTeamSpan, i).thread];
  g_autoptr(GBytes) key = g_bytes_new_take(members, n_members * sizeof *members);
  void *group = NULL;
  if (!g_hash_table_lookup_extended(teams->groups, key, NULL, &group)) {
    LvBuilder *builder = teams->session->builder;
    group = GUINT_TO_POINTER(lv_builder_add_group(
        builder, lv_builder_string(builder, "OpenMP team", -1), members, n_members));
    g_hash_table_insert(teams->groups, g_bytes_ref(key), group);
  }
  return GPOINTER_TO_UINT(group);
}

static void write_span(const Teams *teams, const PrvTeamSpan *span, const PrvTeamSpan *fork,
                       LvId group) {
  PrvSession *session = teams->session;
  const LvId container = session->objects.threads[span->thread];
  const LvCollective collective = {.begun = span->begun,
                                   .done = span->done,
                                   .value = teams->value,
                                   .pattern =
                                       span == fork ? LV_COLLECTIVE_FORK : LV_COLLECTIVE_TEAM,
                                   .caller = container,
                                   .group = group,
                                   .root = session->objects.threads[fork->thread],
                                   .sent = LV_UNKNOWN,
                                   .received = LV_UNKNOWN};
  lv_writer_collective(session->writer, prv_track(session, container, session->team_type),
                       &collective);
}

/* Returns the first span after the fork's. The forking thread is a member in any case. */
static const PrvTeamSpan *write_team(Teams *teams, const PrvTeamSpan *fork,
                                     const PrvTeamSpan *end) {
  g_array_set_size(teams->parts, 0);
  bool has_forking_thread = false;
  const PrvTeamSpan *span = fork + 1;
  for (; span < end && span->task == fork->task && span->begun.time < fork->done.time; span++) {
    if (!span->is_fork) {
      g_array_append_vals(teams->parts, span, 1);
      has_forking_thread |= span->thread == fork->thread;
    }
  }
  if (!has_forking_thread)
    g_array_append_vals(teams->parts, fork, 1);
  merge_parts(teams->parts);
  const LvId group = find_group(teams);
  write_span(teams, fork, fork, group);
  for (guint i = 0; i < teams->parts->len; i++)
    write_span(teams, &g_array_index(teams->parts, PrvTeamSpan, i), fork, group);
  return span;
}

void prv_finish_teams(PrvSession *session) {
  const LvScratchList *spans = &session->team_spans;
  if (spans->n_items == 0)
    return;
  const LvValue value = {.type = session->team_type,
                         .name = lv_builder_string(session->builder, "OpenMP parallel", -1),
                         .category = LV_CATEGORY_OPENMP};
  g_autoptr(GHashTable) groups =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(PrvTeamSpan));
  Teams teams = {session, lv_builder_add_value(session->builder, &value), groups, parts};
  lv_scratch_sort(spans->items, spans->n_items, sizeof(PrvTeamSpan), compare_spans);
  const PrvTeamSpan *span = spans->items;
  for (const PrvTeamSpan *end = span + spans->n_items; span < end;)
    span = span->is_fork ? write_team(&teams, span, end) : span + 1;
}
