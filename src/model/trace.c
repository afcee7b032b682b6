#include "trace-private.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <inttypes.h>

#include "interner.h"
#include "memo.h"

LvTrace lv_trace_view(const uint8_t *store) {
  const LvTraceHeader *header = (const LvTraceHeader *)store;
  return (LvTrace){
      .info = header->info,
      .containers = (const LvContainer *)(store + header->containers.items),
      .preorder = (const LvId *)(store + header->preorder.items),
      .types = (const LvType *)(store + header->types.items),
      .values = (const LvValue *)(store + header->values.items),
      .paths = (const LvPath *)(store + header->paths.items),
      .tracks = (const LvTrack *)(store + header->tracks.items),
      .groups = (const LvGroup *)(store + header->groups.items),
      .problems = (const LvProblem *)(store + header->problems.items),
      .n_containers = header->containers.n_items,
      .n_types = header->types.n_items,
      .n_values = header->values.n_items,
      .n_paths = header->paths.n_items,
      .n_tracks = header->tracks.n_items,
      .n_groups = header->groups.n_items,
      .n_problems = header->problems.n_items,
      .n_strings = header->strings.n_items,
      .n_attribute_lists = header->attribute_lists.n_items,
      .store = store,
      .strings = (const LvRef *)(store + header->strings.items),
      .attribute_lists = (const LvRef *)(store + header->attribute_lists.items),
  };
}

LvTrace *lv_trace_open(LvStore *store, const char *file, GError **error) {
  const uint8_t *base = lv_store_base(store);
  if (lv_store_size(store) < sizeof(LvTraceHeader) ||
      ((const LvTraceHeader *)base)->magic != LV_TRACE_MAGIC) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                        _("The trace was not loaded to its end."));
    lv_store_free(store);
    return NULL;
  }
  LvTrace *trace = g_atomic_rc_box_new(LvTrace);
  *trace = lv_trace_view(base);
  trace->file = g_strdup(file);
  trace->file_text = g_utf8_make_valid(file, -1);
  trace->owned_store = store;
  trace->memos = lv_memos_new();
  return trace;
}

LvTrace *lv_trace_ref(LvTrace *trace) {
  return g_atomic_rc_box_acquire(trace);
}

static void clear_trace(void *data) {
  LvTrace *trace = data;
  g_free(trace->file);
  g_free(trace->file_text);
  lv_memos_free(trace->memos);
  lv_store_free(trace->owned_store);
}

void lv_trace_unref(LvTrace *trace) {
  g_atomic_rc_box_release_full(trace, clear_trace);
}

const char *lv_trace_string(const LvTrace *trace, LvId string) {
  return (const char *)trace->store + trace->strings[string];
}

const LvAttribute *lv_trace_attributes(const LvTrace *trace, LvId list, size_t *n_attributes) {
  const LvAttribute *attributes = (const void *)(trace->store + trace->attribute_lists[list]);
  *n_attributes = lv_interned_length(attributes) / sizeof(LvAttribute);
  return attributes;
}

const LvAttribute *lv_trace_find_attribute(const LvTrace *trace, LvId list, const char *name) {
  size_t n_attributes = 0;
  const LvAttribute *attributes = lv_trace_attributes(trace, list, &n_attributes);
  for (size_t i = 0; i < n_attributes; i++)
    if (g_ascii_strcasecmp(lv_trace_string(trace, attributes[i].name), name) == 0)
      return &attributes[i];
  return NULL;
}

const char *lv_trace_property(const LvTrace *trace, const char *name) {
  const LvAttribute *property = lv_trace_find_attribute(trace, trace->info.properties, name);
  return property ? lv_trace_string(trace, (LvId)property->value.natural) : NULL;
}

char *lv_trace_dup_attribute_text(const LvTrace *trace, const LvAttribute *attribute) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  switch (attribute->kind) {
  case LV_ATTRIBUTE_DOUBLE:
    return g_strdup(g_ascii_formatd(number, sizeof number, "%.15g", attribute->value.real));
  case LV_ATTRIBUTE_SIGNED:
    return g_strdup_printf("%" PRId64, attribute->value.integer);
  case LV_ATTRIBUTE_UNSIGNED:
    return g_strdup_printf("%" PRIu64, attribute->value.natural);
  default:
    return g_strdup(lv_trace_string(trace, (LvId)attribute->value.natural));
  }
}
