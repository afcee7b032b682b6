#include "analysis/container-names.h"

#include "analysis/names.h"
#include "model/path-text.h"

#define MOST_NAMES 4

static bool has_brief_path(const LvTrace *trace, LvId container, const char *text) {
  if (trace->containers[container].depth <= LV_DEEPEST_WHOLE_PATH)
    return false;
  g_autofree char *path = lv_trace_dup_container_path(trace, container);
  return g_str_equal(path, text);
}

GArray *lv_containers_find(const LvTrace *trace, const char *text) {
  g_autofree const char **rests = g_new(const char *, trace->n_containers);
  GArray *found = g_array_new(FALSE, FALSE, sizeof(LvId));
  for (LvId id = 0; id < trace->n_containers; id++) {
    const LvContainer *container = &trace->containers[id];
    rests[id] = id == LV_ROOT ? text
                              : lv_path_text_skip(rests[container->parent],
                                                  lv_container_name(trace, id), container->depth);
    if (id == LV_ROOT ? *text == '\0'
                      : (rests[id] && *rests[id] == '\0') || has_brief_path(trace, id, text))
      g_array_append_val(found, id);
  }
  const bool is_path = found->len > 0;
  for (LvId id = 1; id < trace->n_containers && !is_path; id++)
    if (g_str_equal(lv_container_name(trace, id), text))
      g_array_append_val(found, id);
  return found;
}

bool *lv_container_names_find_shared(const LvTrace *trace) {
  g_autofree bool *is_taken = g_new0(bool, trace->n_strings);
  bool *shared = g_new0(bool, trace->n_strings);
  for (LvId id = 1; id < trace->n_containers; id++) {
    const LvId name = trace->containers[id].name;
    shared[name] = is_taken[name];
    is_taken[name] = true;
  }
  return shared;
}

void lv_container_append_name(GString *out, const LvTrace *trace, const bool *shared,
                              LvId container) {
  const gssize start = (gssize)out->len;
  const LvContainer *at = &trace->containers[container];
  g_string_append(out, lv_trace_string(trace, at->name));
  for (int n = 1; n < MOST_NAMES && shared[at->name] && at->depth > 1; n++) {
    at = &trace->containers[at->parent];
    g_string_insert(g_string_insert_c(out, start, '/'), start, lv_trace_string(trace, at->name));
  }
}

char *lv_container_dup_label(const LvTrace *trace, const bool *shared, LvId container) {
  const LvContainer *at = &trace->containers[container];
  while (shared[at->name] && at->depth > 1 &&
         trace->containers[at->parent].n_descendants == at->n_descendants + 1)
    at = &trace->containers[at->parent]; /* which says all, as it has no other child */
  g_autoptr(GString) label = g_string_new(NULL);
  lv_container_append_name(label, trace, shared, (LvId)(at - trace->containers));
  return lv_name_dup_printable(label->str);
}
