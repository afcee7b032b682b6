/* A writer: one thread's share of the builder, with its place and its problems. */
#include "builder-private.h"

LvWriter *lv_builder_add_writer(LvBuilder *builder) {
  LvWriter *writer = g_new0(LvWriter, 1);
  writer->builder = builder;
  writer->slab = lv_slab_new(builder->store);
  writer->earliest = INT64_MAX;
  writer->latest = INT64_MIN;
  writer->problems = g_array_new(FALSE, FALSE, sizeof(LvProblemCount));
  g_mutex_lock(&builder->lock);
  g_ptr_array_add(builder->writers, writer);
  g_mutex_unlock(&builder->lock);
  return writer;
}

void lv_writer_free(LvWriter *writer) {
  for (guint i = 0; i < writer->problems->len; i++)
    g_free(g_array_index(writer->problems, LvProblemCount, i).message);
  g_array_unref(writer->problems);
  for (int i = 0; i < LV_N_LINK_CLASSES; i++)
    lv_series_writer_clear(&writer->links[i]);
  lv_link_matcher_clear(&writer->matcher);
  lv_deferred_halves_clear(&writer->deferred);
  g_free(writer->latest_paths);
  g_free(writer);
}

LvPlace *lv_writer_place(LvWriter *writer) {
  return &writer->place;
}

void lv_writer_prefetch_links(const LvWriter *writer, const LvLinkKey *keys, size_t n_keys) {
  lv_link_matcher_prefetch(&writer->matcher, keys, n_keys);
}

void lv_writer_cover(LvWriter *writer, LvTime time) {
  writer->earliest = MIN(writer->earliest, time);
  writer->latest = MAX(writer->latest, time);
}

static LvProblemCount *find_problem(const LvWriter *writer, const char *kind) {
  for (guint i = 0; i < writer->problems->len; i++) {
    LvProblemCount *problem = &g_array_index(writer->problems, LvProblemCount, i);
    if (g_str_equal(problem->kind, kind))
      return problem;
  }
  return NULL;
}

static bool comes_before(LvPlace a, LvPlace b) {
  return a.file != b.file ? a.file < b.file : a.line < b.line;
}

void lv_writer_add_problems(LvWriter *writer, const char *kind, LvPlace place, uint64_t count,
                            const char *message) {
  LvProblemCount *known = find_problem(writer, kind);
  if (!known) {
    const LvProblemCount problem = {kind, g_strdup(message), place, count};
    g_array_append_val(writer->problems, problem);
    return;
  }
  known->count += count;
  if (comes_before(place, known->place)) {
    known->place = place;
    g_free(known->message);
    known->message = g_strdup(message);
  }
}

bool lv_writer_has_problem(LvWriter *writer, const char *kind) {
  return find_problem(writer, kind) != NULL;
}

void lv_writer_problem(LvWriter *writer, const char *kind, const char *format, ...) {
  LvProblemCount *known = find_problem(writer, kind);
  if (known && !comes_before(writer->place, known->place)) {
    known->count++;
    return;
  }
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  lv_writer_add_problems(writer, kind, writer->place, 1, message);
}
