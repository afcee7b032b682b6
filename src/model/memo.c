#include "memo.h"

#include "headway.h"
#include "work.h"

#define CANCEL_CHECK_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  const LvMemo *memo;
  void *made;
  bool is_being_made;
} Entry;

struct LvMemos {
  GMutex lock;
  GCond changed;
  GSList *entries;
};

LvMemos *lv_memos_new(void) {
  LvMemos *memos = g_new0(LvMemos, 1);
  g_mutex_init(&memos->lock);
  g_cond_init(&memos->changed);
  return memos;
}

static void free_entry(void *data) {
  Entry *entry = data;
  if (entry->made != NULL)
    entry->memo->free(entry->made);
  g_free(entry);
}

void lv_memos_free(LvMemos *memos) {
  g_slist_free_full(memos->entries, free_entry);
  g_mutex_clear(&memos->lock);
  g_cond_clear(&memos->changed);
  g_free(memos);
}

static Entry *get_entry(LvMemos *memos, const LvMemo *memo) {
  for (const GSList *link = memos->entries; link != NULL; link = link->next) {
    if (((Entry *)link->data)->memo == memo)
      return link->data;
  }
  Entry *entry = g_new(Entry, 1);
  *entry = (Entry){.memo = memo};
  memos->entries = g_slist_prepend(memos->entries, entry);
  return entry;
}

typedef struct {
  const LvMemo *memo;
  LvTrace *trace;
} Order;

static void *make(void *data, GCancellable *cancellable, GError **error) {
  const Order *order = data;
  /* What is worth keeping is long, and names its phases; its first loops must not fill the bar. */
  lv_phase_begin(cancellable, 0, 0);
  return order->memo->make(order->trace, cancellable, error);
}

const void *lv_memo_get(const LvMemo *memo, LvTrace *trace, GCancellable *cancellable,
                        GError **error) {
  LvMemos *memos = trace->memos;
  g_mutex_lock(&memos->lock);
  Entry *entry = get_entry(memos, memo);
  while (entry->is_being_made && !g_cancellable_is_cancelled(cancellable))
    g_cond_wait_until(&memos->changed, &memos->lock,
                      g_get_monotonic_time() + CANCEL_CHECK_INTERVAL);

  void *made = entry->made;
  if (made == NULL && !g_cancellable_set_error_if_cancelled(cancellable, error)) {
    entry->is_being_made = true;
    g_mutex_unlock(&memos->lock);
    made = lv_work_run(make, &(Order){memo, trace}, memo->free, cancellable, error);
    g_mutex_lock(&memos->lock);
    *entry = (Entry){memo, made, false};
    g_cond_broadcast(&memos->changed);
  }
  g_mutex_unlock(&memos->lock);
  return made;
}

const void *lv_memo_peek(const LvMemo *memo, const LvTrace *trace) {
  g_mutex_lock(&trace->memos->lock);
  const void *made = get_entry(trace->memos, memo)->made;
  g_mutex_unlock(&trace->memos->lock);
  return made;
}
