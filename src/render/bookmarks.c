#include "render/bookmarks.h"

#include <glib/gi18n-lib.h>

struct LvBookmarks {
  uint32_t n_items;
  LvBookmark items[];
};

LvBookmarks *lv_bookmarks_ref(LvBookmarks *list) {
  return list ? g_atomic_rc_box_acquire(list) : NULL;
}

static void clear_list(void *data) {
  LvBookmarks *list = data;
  for (uint32_t i = 0; i < list->n_items; i++)
    g_free(list->items[i].name);
}

void lv_bookmarks_unref(LvBookmarks *list) {
  if (list)
    g_atomic_rc_box_release_full(list, clear_list);
}

uint32_t lv_bookmarks_count(const LvBookmarks *list) {
  return list ? list->n_items : 0;
}

const LvBookmark *lv_bookmarks_get(const LvBookmarks *list, uint32_t index) {
  return &list->items[index];
}

uint32_t lv_bookmarks_find(const LvBookmarks *list, LvTime from, LvTime to) {
  for (uint32_t i = 0; i < lv_bookmarks_count(list); i++)
    if (list->items[i].from == from && list->items[i].to == to)
      return i;
  return LV_NONE;
}

/* A list of the caller's own, without `left_out` and with room for one more. */
static LvBookmarks *copy_without(const LvBookmarks *list, uint32_t left_out) {
  const uint32_t n_items = lv_bookmarks_count(list);
  LvBookmarks *copy = g_atomic_rc_box_alloc0(sizeof *copy + (n_items + 1) * sizeof(LvBookmark));
  for (uint32_t i = 0; i < n_items; i++) {
    const LvBookmark *item = &list->items[i];
    if (i != left_out)
      copy->items[copy->n_items++] = (LvBookmark){item->from, item->to, g_strdup(item->name)};
  }
  return copy;
}

static bool has_name(const LvBookmarks *list, const char *name) {
  for (uint32_t i = 0; i < list->n_items; i++)
    if (g_str_equal(list->items[i].name, name))
      return true;
  return false;
}

static char *dup_unused_name(const LvBookmarks *list) {
  for (uint32_t number = list->n_items + 1;; number++) {
    g_autofree char *name = g_strdup_printf(_("Mark %u"), number);
    if (!has_name(list, name))
      return g_steal_pointer(&name);
  }
}

static int compare_times(const void *a, const void *b) {
  const LvBookmark *first = a;
  const LvBookmark *second = b;
  if (first->from != second->from)
    return first->from < second->from ? -1 : 1;
  return (first->to > second->to) - (first->to < second->to);
}

void lv_bookmarks_put(LvBookmarks **list, LvTime from, LvTime to, const char *name) {
  LvBookmarks *edited = copy_without(*list, lv_bookmarks_find(*list, from, to));
  const LvBookmark added = {from, to, name ? g_strdup(name) : dup_unused_name(edited)};
  edited->items[edited->n_items++] = added;
  qsort(edited->items, edited->n_items, sizeof(LvBookmark), compare_times);
  lv_bookmarks_unref(*list);
  *list = edited;
}

void lv_bookmarks_remove(LvBookmarks **list, uint32_t index) {
  LvBookmarks *edited = lv_bookmarks_count(*list) > 1 ? copy_without(*list, index) : NULL;
  lv_bookmarks_unref(*list);
  *list = edited;
}
