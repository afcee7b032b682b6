#include "path-text.h"

#define NAMES_IN_BRIEF 8

static void escape_slashes(GString *out, size_t start) {
  if (!memchr(out->str + start, '/', out->len - start))
    return;
  g_autofree char *name = g_strdup(out->str + start);
  g_string_truncate(out, start);
  for (const char *next = name; *next; next++) {
    if (*next == '/')
      g_string_append_c(out, '\\');
    g_string_append_c(out, *next);
  }
}

/* `names` are the last of `depth`. */
static void join_names(GString *out, const LvTrace *trace, const LvId *names, uint32_t n_names,
                       uint32_t depth, LvAppendNameFunc append) {
  if (n_names < depth)
    g_string_append_printf(out, "(%u more)/", depth - n_names);
  for (uint32_t i = 0; i < n_names; i++) {
    if (i > 0)
      g_string_append_c(out, '/');
    const size_t start = out->len;
    if (append)
      append(out, lv_trace_string(trace, names[i]));
    else
      g_string_append(out, lv_trace_string(trace, names[i]));
    escape_slashes(out, start);
  }
}

static uint32_t count_spelled(uint32_t depth) {
  return depth <= LV_DEEPEST_WHOLE_PATH ? depth : NAMES_IN_BRIEF;
}

void lv_append_container_path(GString *out, const LvTrace *trace, LvId container,
                              LvAppendNameFunc append) {
  const uint32_t depth = trace->containers[container].depth;
  const uint32_t n_names = count_spelled(depth);
  g_autofree LvId *names = g_new(LvId, n_names);
  for (uint32_t i = n_names; i > 0; i--, container = trace->containers[container].parent)
    names[i - 1] = trace->containers[container].name;
  join_names(out, trace, names, n_names, depth, append);
}

static void append_calls(GString *out, const LvTrace *trace, LvId path, uint32_t n_names,
                         LvAppendNameFunc append) {
  const uint32_t depth = trace->paths[path].depth;
  g_autofree LvId *names = g_new(LvId, n_names);
  for (uint32_t i = n_names; i > 0; i--, path = trace->paths[path].parent)
    names[i - 1] = lv_path_top(trace, path)->name;
  join_names(out, trace, names, n_names, depth, append);
}

void lv_append_call_path(GString *out, const LvTrace *trace, LvId path, LvAppendNameFunc append) {
  append_calls(out, trace, path, count_spelled(trace->paths[path].depth), append);
}

char *lv_trace_dup_container_path(const LvTrace *trace, LvId container) {
  GString *text = g_string_new(NULL);
  lv_append_container_path(text, trace, container, NULL);
  return g_string_free(text, FALSE);
}

char *lv_trace_dup_call_path(const LvTrace *trace, LvId path) {
  GString *text = g_string_new(NULL);
  append_calls(text, trace, path, trace->paths[path].depth, NULL);
  return g_string_free(text, FALSE);
}

const char *lv_path_text_skip(const char *rest, const char *name, uint32_t depth) {
  if (!rest || (depth > 1 && *rest++ != '/'))
    return NULL;
  for (; *name != '\0'; name++)
    if ((*name == '/' && *rest++ != '\\') || *rest++ != *name)
      return NULL;
  return *rest == '\0' || *rest == '/' ? rest : NULL;
}
