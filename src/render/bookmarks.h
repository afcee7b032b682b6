/* Named times and ranges, in order of time. A list never changes, so views share it; NULL is the
 * empty list. Each edit replaces `*list`. */
#pragma once

#include "model/trace.h"

typedef struct {
  LvTime from;
  LvTime to;  /* equal to `from` for an instant */
  char *name; /* plain text */
} LvBookmark;

typedef struct LvBookmarks LvBookmarks;

LvBookmarks *lv_bookmarks_ref(LvBookmarks *list);
void lv_bookmarks_unref(LvBookmarks *list);

uint32_t lv_bookmarks_count(const LvBookmarks *list);
const LvBookmark *lv_bookmarks_get(const LvBookmarks *list, uint32_t index);

/* The index of the one with these times, or LV_NONE. */
uint32_t lv_bookmarks_find(const LvBookmarks *list, LvTime from, LvTime to);

/* Adds one, or renames the one with these times. A NULL `name` gives "Mark 1", "Mark 2"… */
void lv_bookmarks_put(LvBookmarks **list, LvTime from, LvTime to, const char *name);

void lv_bookmarks_remove(LvBookmarks **list, uint32_t index);
