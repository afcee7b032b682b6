#include "ui/arrivals.h"

GPtrArray *lv_arrivals_new(LvLoadJob *job) {
  GPtrArray *loads = g_ptr_array_new_with_free_func(g_object_unref);
  g_ptr_array_add(loads, lv_run_load_new(job, NULL));
  for (guint i = 0;; i++) {
    g_autoptr(LvLoadJob) other = lv_load_job_start_other(job, i);
    if (!other)
      return loads;
    g_ptr_array_add(loads, lv_run_load_new(other, NULL));
  }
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

/* A range that was chosen in one run means nothing in the others, and nor does a chain of waits.
 * Selections stay if each run has one to set against the others'. */
static void show_whole_runs(const GPtrArray *documents) {
  bool has_all_selections = true;
  for (guint i = 0; i < documents->len; i++)
    has_all_selections &=
        !lv_selection_is_empty(&lv_document_get_view(documents->pdata[i])->selection);
  for (guint i = 0; i < documents->len; i++) {
    g_autoptr(LvView) view = lv_document_dup_view(documents->pdata[i]);
    lv_view_show_all(view);
    view->explained = LV_NO_CALL_SPOT;
    if (!has_all_selections)
      lv_selection_clear(&view->selection);
    lv_document_set_view(documents->pdata[i], view);
  }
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

/* A view that was carried over to a new trace has lost its place on the common axis. */
static void align_as_before(const GPtrArray *documents, const GPtrArray *models) {
  g_autoptr(GPtrArray) others = g_ptr_array_copy((GPtrArray *)models, NULL, NULL);
  LvSavedView all = *(const LvSavedView *)g_ptr_array_steal_index(others, 0);
  all.others = others;
  g_autofree LvComparedRun *runs = g_new0(LvComparedRun, documents->len);
  for (guint i = 0; i < documents->len; i++) {
    runs[i].timeline = lv_document_get_timeline(documents->pdata[i]);
    runs[i].view = lv_document_dup_view(documents->pdata[i]);
  }
  lv_saved_view_compare(&all, runs, documents->len);
  for (guint i = 0; i < documents->len; i++) {
    lv_document_set_view(documents->pdata[i], runs[i].view);
    lv_view_free(runs[i].view);
  }
}

GPtrArray *lv_arrivals_dup_documents(const GPtrArray *loads, LvPurpose purpose) {
  GPtrArray *documents = g_ptr_array_new_with_free_func(g_object_unref);
  g_autoptr(GPtrArray) models = g_ptr_array_new();
  const bool may_be_aligned = loads->len > 1 && lv_arrivals_have_read_a_file(loads);
  for (guint i = 0; i < loads->len; i++) {
    LvDocument *document = lv_run_load_dup_document(loads->pdata[i]);
    if (!document)
      continue;
    g_ptr_array_add(documents, document);
    g_ptr_array_add(models, may_be_aligned ? (void *)lv_run_load_get_model(loads->pdata[i]) : NULL);
  }
  if (documents->len == 0)
    return documents;
  const LvSavedView *first = models->pdata[0];
  if (first && first->view->plain->compared.is_set)
    align_as_before(documents, models);
  if (documents->len > 1 && (purpose == LV_TO_COMPARE || purpose == LV_TO_SEE_SCALING) &&
      !lv_document_get_view(documents->pdata[0])->compared.is_set)
    show_whole_runs(documents);
  if (purpose == LV_TO_SEE_SCALING)
    g_ptr_array_sort(documents, compare_sizes);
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

const char *lv_arrivals_note_indexes(const GPtrArray *loads, GHashTable *indexes) {
  const char *note = NULL;
  for (guint i = 0; i < loads->len; i++) {
    LvLoadJob *job = lv_run_load_get_job(loads->pdata[i]);
    if (job && lv_load_job_get_index_note(job)) {
      note = lv_load_job_get_index_note(job);
      g_hash_table_remove(indexes, lv_load_job_get_path(job));
    } else if (job && lv_load_job_get_index_path(job)) {
      g_hash_table_insert(indexes, g_strdup(lv_load_job_get_path(job)),
                          g_strdup(lv_load_job_get_index_path(job)));
    }
  }
  return note;
}
