#include "render/counter-names.h"

#include "analysis/names.h"

#define SEPARATORS ":/. "
#define MAX_WHOLE_LENGTH 24

/* Of the whole words, with their separators, that both start with. */
static size_t measure_shared(const char *a, const char *b) {
  size_t shared = 0;
  for (size_t i = 0; a[i] != '\0' && a[i] == b[i]; i++)
    if (strchr(SEPARATORS, a[i]) && a[i + 1] != '\0' && b[i + 1] != '\0')
      shared = i + 1;
  return shared;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, each once. */
static GPtrArray *list_long_names(const LvTrace *trace) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  GPtrArray *names = g_ptr_array_new();
  for (LvId id = 0; id < trace->n_types; id++) {
    char *name = (char *)lv_trace_string(trace, trace->types[id].name);
    if (trace->types[id].kind == LV_KIND_COUNTER && strlen(name) > MAX_WHOLE_LENGTH &&
        g_hash_table_add(seen, name))
      g_ptr_array_add(names, name);
  }
  g_ptr_array_sort(names, compare_names);
  return names;
}

/* Maps a name to what follows the words that all names with its first word share. */
static GHashTable *find_rests(const LvTrace *trace) {
  g_autoptr(GPtrArray) names = list_long_names(trace);
  char **all = (char **)names->pdata;
  g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
  GHashTable *rests = g_hash_table_new(NULL, NULL);
  for (guint first = 0, end = 1; first < names->len; first = end++) {
    while (end < names->len && measure_shared(all[first], all[end]) > 0)
      end++;
    const size_t shared = end > first + 1 ? measure_shared(all[first], all[end - 1]) : 0;
    for (guint i = first; shared > 0 && i < end; i++) {
      const char *rival = g_hash_table_lookup(owners, all[i] + shared);
      if (rival) {
        g_hash_table_remove(rests, rival);
      } else {
        g_hash_table_insert(owners, all[i] + shared, all[i]);
        g_hash_table_insert(rests, all[i], all[i] + shared);
      }
    }
  }
  return rests;
}

GStrv lv_counter_names_shorten(const LvTrace *trace) {
  g_autoptr(GHashTable) rests = find_rests(trace);
  GStrv labels = g_new0(char *, trace->n_types + 1);
  for (LvId id = 0; id < trace->n_types; id++) {
    const char *name = lv_trace_string(trace, trace->types[id].name);
    const char *rest = g_hash_table_lookup(rests, name);
    g_autofree char *label = rest ? g_strconcat("…", rest, NULL) : g_strdup(name);
    labels[id] = lv_name_dup_printable(label);
  }
  return labels;
}
