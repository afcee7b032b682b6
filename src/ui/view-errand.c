#include "ui/view-errand.h"

#include "analysis/waiting/clocks.h"
#include "model/work.h"
#include "render/saving/saved-view.h"

typedef struct {
  LvNamedView *named;
  LvTrace *trace;
  GStrv changes;
  bool tells_mismatch;
} Transfer;

static void free_viewed(void *data) {
  LvViewed *viewed = data;
  g_clear_pointer(&viewed->trace, lv_trace_unref);
  g_clear_pointer(&viewed->view, lv_view_free);
  g_free(viewed->mismatch);
  g_free(viewed);
}

static void free_transfer(void *data) {
  Transfer *transfer = data;
  lv_named_view_unref(transfer->named);
  lv_trace_unref(transfer->trace);
  g_strfreev(transfer->changes);
  g_free(transfer);
}

static void *replay(void *data, GCancellable *cancellable, GError **error) {
  const Transfer *transfer = data;
  return lv_saved_view_replay(&(LvSavedView){.hypothesis = transfer->changes}, transfer->trace,
                              cancellable, error);
}

static void *transfer_view(void *input, GCancellable *cancellable) {
  const Transfer *transfer = input;
  LvViewed *viewed = g_new0(LvViewed, 1);
  g_autoptr(GError) error = NULL;
  viewed->trace = lv_work_run(replay, input, (GDestroyNotify)lv_trace_unref, cancellable, &error);
  if (!viewed->trace) {
    viewed->mismatch = g_strdup(error->message);
    return viewed;
  }
  viewed->view = lv_named_view_apply(transfer->named, viewed->trace,
                                     transfer->tells_mismatch ? &viewed->mismatch : NULL);
  const LvClocks *clocks = viewed->view->has_corrected_clocks && !transfer->changes
                               ? lv_clocks_get(transfer->trace, cancellable, NULL)
                               : NULL;
  if (clocks && clocks->corrected) {
    lv_view_free(viewed->view);
    viewed->view = lv_named_view_apply(transfer->named, clocks->corrected, NULL);
  }
  viewed->view->is_bare = false; /* only figures are */
  return viewed;
}

LvErrand *lv_view_errand_new(LvErrandDone done, void *owner) {
  return lv_errand_new(transfer_view, free_transfer, free_viewed, done, owner);
}

void lv_view_errand_request(LvErrand *errand, LvNamedView *named, LvTrace *trace,
                            LvOptionValues changes, bool tells_mismatch) {
  const Transfer transfer = {lv_named_view_ref(named), lv_trace_ref(trace),
                             g_strdupv((char **)changes), tells_mismatch};
  lv_errand_request(errand, g_memdup2(&transfer, sizeof transfer));
}
