#include "ui/arrivals.h"

GPtrArray *lv_arrivals_new(LvLoadJob *job) {
  GPtrArray *loads = g_ptr_array_new_with_free_func(g_object_unref);
  g_ptr_array_add(loads, lv_run_load_new(job, NULL));
  return loads;
}

bool lv_arrivals_have_ended(const GPtrArray *loads) {
  for (guint i = 0; i < loads->len; i++)
    if (!lv_run_load_has_ended(loads->pdata[i]))
      return false;
  return true;
}

bool lv_arrivals_have_read_a_file(const GPtrArray *loads) {
  for (guint i = 0; i < loads->len; i++)
    if (lv_run_load_get_job(loads->pdata[i]) && !lv_run_load_has_failed(loads->pdata[i]))
      return true;
  return false;
}

static int compare_sizes(const void *a, const void *b) {
  const uint32_t size_a = lv_document_count_containers(*(LvDocument *const *)a);
  const uint32_t size_b = lv_document_count_containers(*(LvDocument *const *)b);
  return (size_a > size_b) - (size_a < size_b);
}

static void open_page(LvDocument *first, guint n_runs, LvPurpose purpose) {
  g_autoptr(LvView) view = lv_document_dup_view(first);
  if (n_runs > 1 && purpose == LV_TO_SEE_SCALING)
    view->chart = "efficiency";
  else if (n_runs > 1 && purpose == LV_TO_COMPARE && !view->compared.is_set)
    view->chart = "compare";
  else if (n_runs == 1 && purpose == LV_TO_GO_ON && g_str_equal(view->chart, "compare"))
    view->chart = "";
  lv_document_set_view(first, view);
}

GPtrArray *lv_arrivals_dup_documents(const GPtrArray *loads, LvPurpose purpose) {
  GPtrArray *documents = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < loads->len; i++) {
    LvDocument *document = lv_run_load_dup_document(loads->pdata[i]);
    if (document)
      g_ptr_array_add(documents, document);
  }
  if (purpose == LV_TO_SEE_SCALING)
    g_ptr_array_sort(documents, compare_sizes);
  if (documents->len > 0)
    open_page(documents->pdata[0], documents->len, purpose);
  return documents;
}

char *lv_arrivals_dup_complaints(const GPtrArray *loads) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < loads->len; i++) {
    const char *complaint = lv_run_load_get_complaint(loads->pdata[i]);
    if (complaint)
      g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", complaint);
  }
  return text->len > 0 ? g_strdup(text->str) : NULL;
}

const char *lv_arrivals_get_view_path(const GPtrArray *loads) {
  const char *path = NULL;
  for (guint i = 0; i < loads->len; i++) {
    LvLoadJob *job = lv_run_load_get_job(loads->pdata[i]);
    const char *own = job ? lv_load_job_get_view_path(job) : NULL;
    if (!own || lv_run_load_has_failed(loads->pdata[i]) || (path && !g_str_equal(path, own)))
      return NULL;
    path = own;
  }
  return path;
}
