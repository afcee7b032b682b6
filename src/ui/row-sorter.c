#include "ui/row-sorter.h"

#include "ui/errand.h"

typedef struct {
  LvTrace *trace;
  LvRowChoice choice;
  LvSortKey key;
} Request;

static void free_request(void *data) {
  Request *request = data;
  lv_trace_unref(request->trace);
  lv_row_choice_clear(&request->choice);
  g_free(request);
}

static void *sort(void *input, GCancellable *cancellable) {
  const Request *request = input;
  return lv_row_choice_sort(&request->choice, request->trace, request->key, cancellable);
}

static void apply(void *document, void *result) {
  g_autoptr(LvView) view = lv_document_dup_view(document);
  lv_row_choice_set_order(&view->rows, result);
  view->scroll = 0;
  lv_document_set_view(document, view);
}

static LvErrand *errand_of(LvDocument *document) {
  LvErrand *errand = g_object_get_data(G_OBJECT(document), "row-sorter");
  if (!errand) {
    errand =
        lv_errand_new(sort, free_request, (GDestroyNotify)lv_sort_order_unref, apply, document);
    g_object_set_data_full(G_OBJECT(document), "row-sorter", errand,
                           (GDestroyNotify)lv_errand_free);
  }
  return errand;
}

void lv_row_sorter_sort(LvDocument *document, LvSortKind kind, LvId state) {
  const LvView *view = lv_document_get_view(document);
  const Request request = {lv_trace_ref(lv_document_get_trace(document)),
                           lv_row_choice_copy(&view->rows),
                           {kind, state, view->from, view->to}};
  lv_errand_request(errand_of(document), g_memdup2(&request, sizeof request));
}

void lv_row_sorter_reset(LvDocument *document) {
  lv_errand_cancel(errand_of(document));
  apply(document, NULL);
}
