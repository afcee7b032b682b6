#include "producers.h"

/* EZTrace labels a message "src=0, dest=1, len=8, tag=0x2a". */
static int64_t number_after(const char *label, const char *prefix) {
  const char *found = strstr(label, prefix);
  if (!found || !g_ascii_isdigit(found[strlen(prefix)]))
    return LV_UNKNOWN;
  const char *digits = found + strlen(prefix);
  return g_ascii_strtoll(digits, NULL, g_str_has_prefix(digits, "0x") ? 16 : 10);
}

static bool is_relation(const char *type_name, const char *label) {
  /* SimGrid's platform graph and migrations, StarPU's work stealing, EZTrace's thread starts. */
  static const char *const labels[] = {"topology", "G", NULL};
  static const char *const types[] = {"MIGRATE_LINK",
                                      "ACTOR_LINK",
                                      "MSG_PROCESS_LINK",
                                      "Work steal",
                                      "OpenMP Parallel Section",
                                      NULL};
  return g_strv_contains(types, type_name) ||
         (g_strv_contains(labels, label) && strchr(type_name, '-'));
}

PajeLabel paje_read_link_label(const char *type_name, const char *label) {
  return (PajeLabel){is_relation(type_name, label) ? LV_LINK_RELATION : LV_LINK_MESSAGE,
                     number_after(label, " len="), number_after(label, " tag=")};
}

LvCategory paje_category_of_alias(const char *alias) {
  return g_str_has_prefix(alias, "STV_MPI_") ? lv_category_of_name(alias + strlen("STV_"))
                                             : LV_CATEGORY_BY_NAME;
}

const char *paje_find_millisecond_producer(const PajeNames *names) {
  /* All names of one row must be there. A filtered dump may lack the container types. */
  static const struct {
    const char *producer;
    const char *types[5];
  } signatures[] = {
      {"StarPU", {"Memory Node", "Memory Manager"}},
      {"StarPU", {"Memory Node State"}},
      {"EZTrace", {"Program", "Process", "Thread", "Thread state"}},
  };
  g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
  for (LvId type = 0; type < names->types->len; type++)
    g_hash_table_add(
        defined, (char *)lv_builder_text(names->builder, paje_names_type_at(names, type)->name));
  for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
    const char *const *type = signatures[i].types;
    while (*type && g_hash_table_contains(defined, *type))
      type++;
    if (!*type)
      return signatures[i].producer;
  }
  return NULL;
}
