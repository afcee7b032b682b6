#include "render/name-styles.h"

static GHashTable *share(GHashTable *table) {
  return table ? g_hash_table_ref(table) : NULL;
}

static uint32_t look_up(GHashTable *table, const char *name) {
  const uint32_t *value = table ? g_hash_table_lookup(table, name) : NULL;
  return value ? *value : 0;
}

static void insert_copy(void *name, void *value, void *table) {
  g_hash_table_insert(table, g_strdup(name), g_memdup2(value, sizeof(uint32_t)));
}

/* A `value` of 0 removes the name. */
static void replace(GHashTable **table, const char *name, uint32_t value) {
  g_autoptr(GHashTable) old = *table;
  *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  if (old)
    g_hash_table_foreach(old, insert_copy, *table);
  if (value != 0)
    insert_copy((void *)name, &value, *table);
  else
    g_hash_table_remove(*table, name);
  if (g_hash_table_size(*table) == 0)
    g_clear_pointer(table, g_hash_table_unref);
}

static gboolean differs(void *name, void *value, void *other) {
  return look_up(other, name) != *(const uint32_t *)value;
}

static bool tables_equal(GHashTable *a, GHashTable *b) {
  return a == b || (a && b && g_hash_table_size(a) == g_hash_table_size(b) &&
                    !g_hash_table_find(a, differs, b));
}

LvNameStyles lv_name_styles_copy(const LvNameStyles *styles) {
  return (LvNameStyles){styles->hides_others, share(styles->exceptions), share(styles->colors)};
}

void lv_name_styles_clear(LvNameStyles *styles) {
  lv_name_styles_show_only(styles, NULL);
  g_clear_pointer(&styles->colors, g_hash_table_unref);
}

bool lv_name_styles_equal(const LvNameStyles *a, const LvNameStyles *b) {
  return a->hides_others == b->hides_others && tables_equal(a->exceptions, b->exceptions) &&
         tables_equal(a->colors, b->colors);
}

bool lv_name_styles_hides(const LvNameStyles *styles, const char *name) {
  return styles->hides_others != (look_up(styles->exceptions, name) != 0);
}

bool lv_name_styles_hides_any(const LvNameStyles *styles) {
  return styles->hides_others || styles->exceptions;
}

void lv_name_styles_set_hidden(LvNameStyles *styles, const char *name, bool is_hidden) {
  replace(&styles->exceptions, name, is_hidden != styles->hides_others);
}

void lv_name_styles_show_only(LvNameStyles *styles, const char *name) {
  g_clear_pointer(&styles->exceptions, g_hash_table_unref);
  styles->hides_others = name != NULL;
  if (name)
    lv_name_styles_set_hidden(styles, name, false);
}

LvColor lv_name_styles_color(const LvNameStyles *styles, const char *name) {
  return look_up(styles->colors, name);
}

void lv_name_styles_set_color(LvNameStyles *styles, const char *name, LvColor color) {
  replace(&styles->colors, name, color);
}

GList *lv_name_styles_list(GHashTable *table) {
  return table ? g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp) : NULL;
}
