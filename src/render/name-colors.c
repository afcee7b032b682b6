#include "render/name-colors.h"

#include "analysis/names.h"
#include "model/parallel.h"
#include "render/category-colors.h"

#define NAMES_PER_ITEM 4096

/* A value or type that waits for a colour by category. */
typedef struct {
  char *key;
  LvKind kind;
  LvCategory category;
  bool is_reserved;
  bool is_prominent;
  size_t run; /* of a comparison, in which earlier runs choose first */
  size_t name;
} Request;

typedef struct {
  const LvView *view;
  const GArray *own; /* of LvColoredName; or NULL for the shared names */
  size_t n_names;
  LvColor *colors;
  GArray **firsts; /* of Request: for each item, those that may still find a free colour */
} Job;

LvColor lv_name_colors_given(const LvView *view, const GSList *spellings, LvColor declared) {
  for (guint i = g_strv_length(view->color_rules); i-- > 0;) {
    const char *rule = view->color_rules[i];
    const char *equals = strrchr(rule, '=');
    g_autofree char *glob = g_strndup(rule, equals - rule);
    for (const GSList *spelling = spellings; spelling; spelling = spelling->next)
      if (lv_name_matches(spelling->data, glob))
        return LV_RGB((LvColor)g_ascii_strtoull(equals + 2, NULL, 16));
  }
  return view->colors == LV_COLORS_DECLARED ? declared : 0;
}

bool lv_name_colors_are_same(const LvView *a, const LvView *b) {
  return a->theme == b->theme && a->colors == b->colors &&
         g_strv_equal((const char *const *)a->color_rules, (const char *const *)b->color_rules);
}

static int compare_requests(const void *a, const void *b) {
  const Request *first = a;
  const Request *second = b;
  if (first->kind != second->kind)
    return first->kind < second->kind ? -1 : 1;
  if (first->category != second->category)
    return first->category < second->category ? -1 : 1;
  if (first->run != second->run)
    return first->run < second->run ? -1 : 1;
  if (first->is_reserved != second->is_reserved)
    return first->is_reserved ? -1 : 1;
  if (first->is_prominent != second->is_prominent)
    return first->is_prominent ? -1 : 1;
  return strcmp(first->key, second->key);
}

static void clear_request(void *request) {
  g_free(((Request *)request)->key);
}

static void ask(const Job *job, size_t index, const LvSharedName *name, GArray *requests) {
  const LvColoredName *first = &name->first;
  job->colors[index] = lv_name_colors_given(job->view, name->spellings, first->declared);
  if (job->colors[index] != 0)
    return;
  char *key = lv_category_colors_dup_key(first->name);
  const Request request = {.key = key,
                           .kind = first->kind,
                           .category = first->category,
                           .is_reserved = lv_category_colors_is_reserved(first->category, key),
                           .is_prominent = first->is_prominent,
                           .run = name->run,
                           .name = index};
  g_array_append_val(requests, request);
}

/* In an order that does not depend on the file's. States, events and counters each have the whole
 * palette to themselves. Those that came when colours were still free are added to `firsts`. */
static void grant(const Job *job, GArray *requests, GArray *firsts) {
  g_array_sort(requests, compare_requests);
  LvCategoryColors colors = {0};
  const Request *all = (const Request *)requests->data;
  bool is_first = true;
  for (const Request *request = all; request < all + requests->len; request++) {
    if (request > all && request->kind != request[-1].kind)
      colors = (LvCategoryColors){0};
    if (request > all && compare_requests(request, request - 1) == 0) {
      job->colors[request->name] = job->colors[request[-1].name];
    } else {
      is_first = lv_category_colors_has_free(&colors, request->category);
      job->colors[request->name] =
          lv_category_colors_pick(&colors, request->category, request->key, job->view->theme);
    }
    if (firsts && is_first) {
      Request copy = *request;
      copy.key = g_strdup(request->key);
      g_array_append_val(firsts, copy);
    }
  }
}

/* A name that finds no free colour among a few others finds none among all, and gets the same. */
static void grant_among_few(size_t item, unsigned worker, void *data) {
  const Job *job = data;
  g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(Request));
  g_array_set_clear_func(requests, clear_request);
  for (size_t i = item * NAMES_PER_ITEM; i < MIN((item + 1) * NAMES_PER_ITEM, job->n_names); i++) {
    if (!job->own) {
      ask(job, i, lv_shared_names_get(job->view->compared.names, (uint32_t)i), requests);
      continue;
    }
    const LvColoredName *name = &g_array_index(job->own, LvColoredName, i);
    GSList spelling = {(char *)name->name, NULL};
    ask(job, i, &(LvSharedName){*name, 0, &spelling}, requests);
  }
  job->firsts[item] = g_array_new(FALSE, FALSE, sizeof(Request));
  grant(job, requests, job->firsts[item]);
}

static LvColor *dup_colors(const LvView *view, const GArray *own, size_t n_names) {
  const size_t n_items = (n_names + NAMES_PER_ITEM - 1) / NAMES_PER_ITEM;
  g_autofree GArray **firsts = g_new(GArray *, n_items);
  Job job = {view, own, n_names, g_new(LvColor, n_names + 1), firsts};
  lv_parallel_for(n_items, grant_among_few, &job);
  g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(Request));
  g_array_set_clear_func(requests, clear_request);
  for (size_t item = 0; item < n_items; item++) {
    g_array_append_vals(requests, firsts[item]->data, firsts[item]->len);
    g_array_unref(firsts[item]);
  }
  grant(&job, requests, NULL);
  return job.colors;
}

GBytes *lv_name_colors_new(const LvTrace *trace, const LvView *view) {
  g_autoptr(GArray) names = lv_colored_names_list(trace);
  g_autofree LvColor *listed = dup_colors(view, names, names->len);
  const size_t n_colors = (size_t)trace->n_values + trace->n_types;
  LvColor *colors = g_new0(LvColor, n_colors + 1);
  for (guint i = 0; i < names->len; i++) {
    const LvColoredName *name = &g_array_index(names, LvColoredName, i);
    colors[name->id + (name->is_type ? trace->n_values : 0)] = listed[i];
  }
  return g_bytes_new_take(colors, (n_colors + 1) * sizeof *colors);
}

LvColor *lv_name_colors_dup_shared(const LvView *view) {
  return dup_colors(view, NULL, lv_shared_names_count(view->compared.names));
}
