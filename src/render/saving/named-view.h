/* A view that needs no trace: it has names where a view has ids. It is what a file keeps, and what
 * view-transfer.h applies to any trace. */
#pragma once

#include "render/saving/trace-match.h"
#include "render/view.h"

typedef struct {
  char *name;     /* NULL for the root */
  uint32_t level; /* 0 for the root; its parent is the latest before it of a lower level */
  uint32_t nth;   /* among siblings of its name, from 1 */
  uint32_t marks; /* LvMark */
  bool is_selected;
  bool is_message_end; /* the container of the message filter */
  bool is_explained;   /* has the wait whose chain is drawn */
} LvNamedContainer;

typedef struct {
  char *name;
  LvKind kind;
  uint32_t marks; /* LvTypeMark */
  bool has_rows;  /* a state type that the rows have been told to show */
} LvNamedType;

/* Set the members directly. It owns them all. */
typedef struct {
  LvNamedClock clock;
  LvView *plain;      /* for the members that hold no id; the others mean nothing */
  GArray *containers; /* in preorder: those that the view says something of, and all above them */
  GArray *types;
  bool selects_containers; /* otherwise a selection is of all */
  bool is_sorted;
  LvSortKey sort; /* without its `state` */
  char *sort_state;
  char *heat_map; /* or NULL */
  char *group;    /* of the message filter, or NULL */
  uint32_t group_nth;
} LvNamedView;

/* One that applies as lv_view_new. */
LvNamedView *lv_named_view_new(void);

/* O(containers) */
LvNamedView *lv_named_view_new_from(const LvView *view, const LvTrace *trace);

/* Once shared, it must not change. */
LvNamedView *lv_named_view_ref(LvNamedView *named);
void lv_named_view_unref(LvNamedView *named);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvNamedView, lv_named_view_unref)
