#include "ui/page-saving.h"

#include <glib/gi18n.h>

bool lv_page_can_save_view(LvTracePage *page, GError **error) {
  LvCoupling *coupling = lv_trace_page_get_coupling(page);
  for (guint i = 0; i < lv_coupling_count(coupling); i++) {
    LvDocument *run = lv_coupling_get(coupling, i);
    if (!lv_document_get_hypothesis(run) || lv_document_get_changes(run))
      continue;
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("A view cannot keep a prediction that was made from another. Make all "
                          "the changes to the measured run."));
    return false;
  }
  return true;
}

bool lv_page_save_view(LvTracePage *page, const char *path, GError **error) {
  if (!lv_page_can_save_view(page, error))
    return false;
  LvCoupling *coupling = lv_trace_page_get_coupling(page);
  LvDocument *first = lv_coupling_get(coupling, 0);
  g_autoptr(LvSavedView) saved = lv_document_new_saved_view(first, lv_document_get_figure(first));
  LvCanvas *canvas = lv_run_stack_get_parts(lv_trace_page_get_runs(page), 0)->canvas;
  saved->figure.screen_height = lv_layout_height(lv_canvas_get_layout(canvas));
  for (guint i = 1; i < lv_coupling_count(coupling); i++)
    lv_saved_view_add_run(saved, lv_document_new_saved_view(lv_coupling_get(coupling, i), NULL));
  if (!lv_saved_view_write(saved, path, error))
    return false;
  for (guint i = 0; i < lv_coupling_count(coupling); i++)
    lv_document_take_bookmarks_as_saved(lv_coupling_get(coupling, i));
  return true;
}

/* Undo would not bring back the bookmarks, and the theme and the comparison are the window's. */
void lv_run_take_saved_view(LvDocument *document, LvView *view) {
  const bool has_unsaved_bookmarks = lv_document_has_unsaved_bookmarks(document);
  const LvView *old = lv_document_get_view(document);
  view->theme = old->theme;
  for (uint32_t i = 0; i < lv_bookmarks_count(old->bookmarks); i++) {
    const LvBookmark *kept = lv_bookmarks_get(old->bookmarks, i);
    lv_bookmarks_put(&view->bookmarks, kept->from, kept->to, kept->name);
  }
  lv_coupling_replace_view(lv_coupling_of(document), document, view);
  if (!has_unsaved_bookmarks)
    lv_document_take_bookmarks_as_saved(document);
}
