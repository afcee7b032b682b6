#include "analysis/container-groups.h"

/* A level with fewer groups than this part of those allowed hides too much. */
#define LEAST_PART 8

typedef struct {
  const LvTrace *trace;
  const LvId *containers;
  uint32_t n;
  uint32_t *parts_at; /* the least depth at which a container's branch is not its predecessor's */
} List;

static void find_partings(List *list) {
  const LvContainer *all = list->trace->containers;
  list->parts_at[0] = 0;
  for (uint32_t i = 1; i < list->n; i++) {
    uint32_t depth = UINT32_MAX;
    for (uint32_t position = all[list->containers[i - 1]].position + 1;
         position <= all[list->containers[i]].position; position++)
      depth = MIN(depth, all[list->trace->preorder[position]].depth);
    list->parts_at[i] = depth;
  }
}

/* The deepest level with at most `most` branches. The list has more containers than that. */
static uint32_t find_level(const List *list, uint32_t most, uint32_t *n_branches) {
  g_autofree uint32_t *n_new = g_new0(uint32_t, list->trace->n_containers);
  for (uint32_t i = 0; i < list->n; i++)
    n_new[list->parts_at[i]]++;
  uint32_t depth = 0;
  for (*n_branches = 1; *n_branches + n_new[depth + 1] <= most; depth++)
    *n_branches += n_new[depth + 1];
  return depth;
}

/* Runs of `length` branches at `depth`, which end where their parent does. */
static void cut(const List *list, uint32_t depth, uint32_t length, GArray *groups) {
  g_array_set_size(groups, 0);
  for (uint32_t i = 0, n_taken = 0; i < list->n; i++) {
    const bool is_new_branch = list->parts_at[i] <= depth;
    if (i == 0 || list->parts_at[i] < depth || (is_new_branch && n_taken == length)) {
      g_array_append_vals(groups, &(LvContainerGroup){.first = i}, 1);
      n_taken = 0;
    }
    n_taken += is_new_branch;
    g_array_index(groups, LvContainerGroup, groups->len - 1).last = i;
  }
}

static LvId branch_of(const LvTrace *trace, LvId container, uint32_t depth) {
  while (trace->containers[container].depth > depth)
    container = trace->containers[container].parent;
  return container;
}

GArray *lv_container_groups_fold(const LvTrace *trace, const LvId *containers, uint32_t n,
                                 uint32_t most) {
  GArray *groups = g_array_new(FALSE, FALSE, sizeof(LvContainerGroup));
  if (n <= most) {
    for (uint32_t i = 0; i < n; i++)
      g_array_append_vals(groups, &((LvContainerGroup){i, i, containers[i], containers[i]}), 1);
    return groups;
  }
  g_autofree uint32_t *parts_at = g_new(uint32_t, n);
  List list = {trace, containers, n, parts_at};
  find_partings(&list);
  uint32_t n_branches = 0;
  uint32_t depth = find_level(&list, most, &n_branches);
  if (n_branches < MAX(2, most / LEAST_PART))
    depth++;
  for (uint32_t length = 1; length == 1 || groups->len > most; length *= 2)
    cut(&list, depth, length, groups);

  for (guint i = 0; i < groups->len; i++) {
    LvContainerGroup *group = &g_array_index(groups, LvContainerGroup, i);
    const uint32_t named_depth = group->first == group->last ? UINT32_MAX : depth;
    group->first_branch = branch_of(trace, containers[group->first], named_depth);
    group->last_branch = branch_of(trace, containers[group->last], named_depth);
  }
  return groups;
}

char *lv_container_group_dup_path(const LvTrace *trace, const LvContainerGroup *group) {
  g_autofree char *first = lv_trace_dup_container_path(trace, group->first_branch);
  if (group->first_branch == group->last_branch)
    return g_steal_pointer(&first);
  g_autofree char *last = lv_trace_dup_container_path(trace, group->last_branch);
  return g_strconcat(first, "..", last, NULL);
}

static size_t measure_stem(const char *name) {
  size_t length = strlen(name);
  while (length > 0 && g_ascii_isdigit(name[length - 1]))
    length--;
  return length;
}

char *lv_container_group_dup_label(const LvTrace *trace, const bool *shared,
                                   const LvContainerGroup *group) {
  g_autofree char *first = lv_container_dup_label(trace, shared, group->first_branch);
  if (group->first_branch == group->last_branch)
    return g_steal_pointer(&first);
  g_autofree char *last = lv_container_dup_label(trace, shared, group->last_branch);
  const size_t stem = measure_stem(last);
  if (last[stem] != '\0' && stem == measure_stem(first) && strncmp(first, last, stem) == 0)
    return g_strconcat(first, "–", last + stem, NULL);
  return g_strconcat(first, " – ", last, NULL);
}
