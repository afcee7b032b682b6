#include "render/name-colors.h"

#include "analysis/names.h"
#include "model/parallel.h"
#include "render/category-colors.h"

#define NAMES_PER_ITEM 32768
#define LEAST_TO_SORT 256
#define N_KINDS (LV_KIND_COUNTER + 1)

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

/* The requests that may still find a free colour, and what they left when last granted. */
typedef struct {
  GArray *requests;
  guint n_granted; /* they come first */
  LvCategoryColors colors[N_KINDS];
  Request last[N_KINDS][LV_N_CATEGORIES]; /* to find a free one; its key is one of `requests` */
} Queue;

typedef struct {
  const LvView *view;
  const LvColoredNames *own; /* or NULL for the shared names */
  size_t n_names;
  LvColor *colors;
  Queue *queues; /* by worker */
} Job;

LvColor lv_name_colors_given(const LvView *view, const GSList *spellings, LvColor declared) {
  for (guint i = *view->color_rules ? g_strv_length(view->color_rules) : 0; i-- > 0;) {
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

/* In an order that does not depend on the file's. States, events and counters each have the whole
 * palette to themselves. Only those stay in the queue that came when colours were still free. */
static void grant(const Job *job, Queue *queue) {
  g_array_sort(queue->requests, compare_requests);
  memset(queue->colors, 0, sizeof queue->colors);
  Request *all = (Request *)queue->requests->data;
  queue->n_granted = 0;
  for (guint i = 0; i < queue->requests->len; i++) {
    const Request request = all[i];
    const Request *kept = queue->n_granted > 0 ? &all[queue->n_granted - 1] : NULL;
    LvCategoryColors *colors = &queue->colors[request.kind];
    const bool is_repeat = kept && compare_requests(&request, kept) == 0;
    const bool stays = is_repeat || lv_category_colors_has_free(colors, request.category);
    job->colors[request.name] = is_repeat ? job->colors[kept->name]
                                          : lv_category_colors_pick(colors, request.category,
                                                                    request.key, job->view->theme);
    if (stays)
      all[queue->n_granted++] = queue->last[request.kind][request.category] = request;
    else
      g_free(request.key);
  }
  g_array_set_size(queue->requests, queue->n_granted);
}

/* A name that finds no free colour among a few others finds none among all, and gets the same. */
static void ask(const Job *job, Queue *queue, size_t index, const LvSharedName *name) {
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
  LvCategoryColors *colors = &queue->colors[request.kind];
  if (!lv_category_colors_has_free(colors, request.category) &&
      compare_requests(&request, &queue->last[request.kind][request.category]) > 0) {
    job->colors[index] = lv_category_colors_pick(colors, request.category, key, job->view->theme);
    g_free(key);
  } else if (g_array_append_val(queue->requests, request)->len >=
             2 * queue->n_granted + LEAST_TO_SORT) {
    grant(job, queue);
  }
}

static void ask_for_some(size_t item, unsigned worker, void *data) {
  const Job *job = data;
  for (size_t i = item * NAMES_PER_ITEM; i < MIN((item + 1) * NAMES_PER_ITEM, job->n_names); i++) {
    GSList spelling = {0};
    LvSharedName name = {.spellings = &spelling};
    if (!job->own) {
      ask(job, &job->queues[worker], i,
          lv_shared_names_get(job->view->compared.names, (uint32_t)i));
    } else if (lv_colored_names_get(job->own, i, &name.first)) {
      spelling.data = (char *)name.first.name;
      ask(job, &job->queues[worker], i, &name);
    }
  }
}

static LvColor *dup_colors(const LvView *view, const LvColoredNames *own, size_t n_names) {
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree Queue *queues = g_new0(Queue, n_workers);
  for (unsigned i = 0; i < n_workers; i++)
    queues[i].requests = g_array_new(FALSE, FALSE, sizeof(Request));
  Job job = {view, own, n_names, g_new0(LvColor, n_names + 1), queues};
  lv_parallel_for((n_names + NAMES_PER_ITEM - 1) / NAMES_PER_ITEM, ask_for_some, &job);
  g_autoptr(GArray) all = queues->requests;
  for (unsigned i = 1; i < n_workers; i++) {
    g_array_append_vals(all, queues[i].requests->data, queues[i].requests->len);
    g_array_unref(queues[i].requests);
  }
  grant(&job, queues);
  for (guint i = 0; i < all->len; i++)
    g_free(g_array_index(all, Request, i).key);
  return job.colors;
}

GBytes *lv_name_colors_new(const LvTrace *trace, const LvView *view) {
  g_auto(LvColoredNames) names = lv_colored_names_list(trace);
  return g_bytes_new_take(dup_colors(view, &names, names.n_names),
                          (names.n_names + 1) * sizeof(LvColor));
}

LvColor *lv_name_colors_dup_shared(const LvView *view) {
  return dup_colors(view, NULL, lv_shared_names_count(view->compared.names));
}
