#include "analysis/region-key.h"

#include <string.h>

#include "analysis/names.h"
#include "model/category.h"

static bool drop_prefix(GString *key, const char *prefix) {
  const size_t length = strlen(prefix);
  const bool has_it = key->len > length && lv_name_begins_with(key->str, prefix);
  if (has_it)
    g_string_erase(key, 0, (gssize)length);
  return has_it;
}

static void drop_suffix(GString *key, const char *suffix) {
  if (key->len > strlen(suffix) && g_str_has_suffix(key->str, suffix))
    g_string_truncate(key, key->len - strlen(suffix));
}

/* A compiler's specialised copies of a function. */
static void drop_clone_marks(GString *key) {
  static const char *const marks[] = {".constprop.", ".isra.", ".part.", ".lto_priv.", ".llvm."};
  for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
    const char *mark = strstr(key->str, marks[i]);
    if (mark != NULL && mark > key->str && g_ascii_isdigit(mark[strlen(marks[i])]))
      g_string_truncate(key, (size_t)(mark - key->str));
  }
}

/* Score-P writes “void solve(int*, int)”, the demangler “solve(int*, int)”. A name with a space
 * before its bracket, such as “send (eager)”, is no signature. */
static void tidy_signature(GString *key) {
  const char *bracket = strchr(key->str, '(');
  if (bracket == NULL || bracket == key->str || bracket[-1] == ' ')
    return;
  const char *start = key->str;
  int depth = 0;
  for (const char *c = key->str; c < bracket && !g_str_has_prefix(c, "operator"); c++) {
    depth += (*c == '<') - (*c == '>');
    if (depth == 0 && (*c == ' ' || *c == '*' || *c == '&'))
      start = c + 1;
  }
  if (start == bracket)
    return;
  g_string_erase(key, 0, start - key->str);
  g_string_replace(key, " ", "", 0);
  drop_suffix(key, "()");
  if (g_str_has_prefix(key->str, "main("))
    g_string_assign(key, "main");
}

static bool is_fortran_symbol(const char *name) {
  return g_ascii_islower(*name) &&
         name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '\0';
}

/* Whether none of the above applies, as for most names. */
static bool is_own_key(const char *name) {
  const char *end = name;
  while (*end >= ' ' && *end <= '~' && *end != '.' && *end != '(')
    end++;
  if (*end != '\0' || end == name || *name == '_' || end[-1] == '_')
    return false;
  static const char *const prefixes[] = {"pmpi_", "mpi_", "!$omp ", "openmp ", "stdio_"};
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (lv_name_begins_with(name, prefixes[i]))
      return false;
  return true;
}

char *lv_region_dup_key(const char *name) {
  if (is_own_key(name) || strlen(name) > LV_LONGEST_SHOWN)
    return g_strdup(name);
  GString *key = g_string_new(name);
  drop_clone_marks(key);
  g_autofree char *shown = lv_name_dup_display(key->str);
  g_string_assign(key, shown);
  tidy_signature(key);
  if (drop_prefix(key, "pmpi_") || drop_prefix(key, "mpi_")) {
    static const char *const bindings[] = {"_", "_", "_f08ts", "_f08", "_fts", "_f"};
    g_string_ascii_down(key);
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++)
      drop_suffix(key, bindings[i]);
    g_string_prepend(key, "mpi_");
  } else if (drop_prefix(key, "!$omp ") || drop_prefix(key, "openmp ")) {
    g_string_prepend(g_string_ascii_down(key), "openmp ");
  } else if (is_fortran_symbol(key->str)) {
    drop_suffix(key, "_");
    /* EZTrace names its module before the call. */
    if (g_str_has_prefix(key->str, "stdio_") &&
        lv_category_of_name(key->str + strlen("stdio_")) == LV_CATEGORY_IO)
      drop_prefix(key, "stdio_");
  }
  return g_string_free(key, FALSE);
}
