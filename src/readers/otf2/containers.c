#include "containers.h"

#include <string.h>

typedef struct {
  OtfDefinitions *definitions;
  LvBuilder *builder;
  OtfTable types;     /* of LvId, by name */
  OtfTable namesakes; /* of uint32_t, by parent and name */
  GArray *type_of;    /* by container */
} Tree;

static LvId find_type(Tree *tree, LvId parent, LvId name) {
  const LvId *known = otf_table_get(&tree->types, name);
  if (known)
    return *known;
  const LvId type = lv_builder_add_type(
      tree->builder, &(LvType){.kind = LV_KIND_CONTAINER,
                               .name = name,
                               .parent = g_array_index(tree->type_of, LvId, parent)});
  otf_table_add(&tree->types, name, &type, sizeof type);
  return type;
}

static LvId add_container(Tree *tree, LvId parent, const char *type_name, LvId name,
                          LvId attributes) {
  const uint64_t key = (uint64_t)parent << 32 | name;
  uint32_t *count = otf_table_get(&tree->namesakes, key)
                        ?: otf_table_add(&tree->namesakes, key, &(uint32_t){0}, sizeof *count);
  if (++*count > 1)
    name = otf_format(tree->builder, "%s (%u)", lv_builder_text(tree->builder, name), *count);
  const LvId type = find_type(tree, parent, lv_builder_string(tree->builder, type_name, -1));
  g_array_append_val(tree->type_of, type);
  return lv_builder_add_container(tree->builder, parent, type, name, LV_FROM_THE_START, attributes);
}

static const char *text_of(const Tree *tree, OTF2_StringRef id) {
  return lv_builder_text(tree->builder, otf_string(tree->definitions, id));
}

/* A bare number, as a GPU has, says little without its class. */
static void add_node(Tree *tree, OtfNode *node, LvId parent) {
  const char *name = text_of(tree, node->name);
  const char *class_name = text_of(tree, node->class_name);
  class_name = *class_name ? class_name : "Node";
  const LvId label = name[strspn(name, "0123456789")]
                         ? otf_string(tree->definitions, node->name)
                         : otf_format(tree->builder, "%s%s%s", class_name, *name ? " " : "", name);
  node->container = add_container(tree, parent, class_name, label, LV_NO_ATTRIBUTES);
}

/* Adds it, and those above it, if need be. A cycle is cut where it closes. */
static LvId container_of_node(Tree *tree, OtfNode *node) {
  g_autoptr(GPtrArray) missing = g_ptr_array_new();
  for (; node && !node->is_visited; node = otf_table_get(&tree->definitions->nodes, node->parent)) {
    node->is_visited = true;
    g_ptr_array_add(missing, node);
  }
  LvId container = node ? node->container : LV_ROOT;
  for (guint i = missing->len; i-- > 0;) {
    OtfNode *below = missing->pdata[i];
    add_node(tree, below, container);
    container = below->container;
  }
  return container;
}

static LvId describe(const Tree *tree, const OtfLocation *location) {
  const LvAttribute attributes[] = {
      {lv_builder_string(tree->builder, "location", -1),
       LV_ATTRIBUTE_UNSIGNED,
       {.natural = location->id}},
      {lv_builder_string(tree->builder, "rank", -1),
       LV_ATTRIBUTE_UNSIGNED,
       {.natural = location->rank}},
  };
  return lv_builder_attributes(tree->builder, attributes, location->rank != LV_NONE ? 2 : 1);
}

static const char *kind_of(const OtfLocation *location) {
  if (location->type == OTF2_LOCATION_TYPE_METRIC)
    return "Metrics";
  return location->type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM ? "Stream" : "Thread";
}

static LvId label_of_process(const Tree *tree, const OtfProcess *process) {
  const LvId name = otf_string(tree->definitions, process->name);
  if (name)
    return name;
  if (process->first_rank)
    return otf_format(tree->builder, "MPI Rank %u", process->first_rank->rank);
  return otf_format(tree->builder, "%s %u", process->is_accelerator ? "Context" : "Process",
                    process->id);
}

static void add_process(Tree *tree, OtfProcess *process, LvId attributes) {
  const LvId node =
      container_of_node(tree, otf_table_get(&tree->definitions->nodes, process->node));
  process->container = add_container(tree, node, process->is_accelerator ? "Context" : "Process",
                                     label_of_process(tree, process), attributes);
}

/* Processes by rank, each followed by its contexts; in each, threads, streams and then metrics. */
static int compare_locations(const void *first, const void *second) {
  const OtfLocation *a = *(OtfLocation *const *)first;
  const OtfLocation *b = *(OtfLocation *const *)second;
  const OtfProcess *p = a->process;
  const OtfProcess *q = b->process;
  const uint32_t p_rank = p->owner->first_rank ? p->owner->first_rank->rank : LV_NONE;
  const uint32_t q_rank = q->owner->first_rank ? q->owner->first_rank->rank : LV_NONE;
  return LV_COMPARE(p_rank, q_rank) ?: LV_COMPARE(p->owner->id, q->owner->id)
         ?: LV_COMPARE(p->is_accelerator, q->is_accelerator) ?: LV_COMPARE(p->id, q->id)
         ?: LV_COMPARE(a->type, b->type) ?: LV_COMPARE(a->rank, b->rank) ?: LV_COMPARE(a->id, b->id);
}

/* Ids follow the order in which threads happened to start; their names follow their numbers. */
static int compare_names(const void *first, const void *second, void *tree) {
  const OtfLocation *a = *(OtfLocation *const *)first;
  const OtfLocation *b = *(OtfLocation *const *)second;
  return LV_COMPARE(a->type, b->type) ?: strverscmp(text_of(tree, a->name), text_of(tree, b->name));
}

/* A process with one thread is one container, so that its row bears the rank's name. */
static void add_locations(Tree *tree, OtfLocation **locations, size_t n_locations) {
  OtfProcess *process = locations[0]->process;
  g_qsort_with_data(locations + 1, (int)n_locations - 1, sizeof(OtfLocation *), compare_names,
                    tree);
  const bool is_single = process->n_callers == 1 && !process->is_accelerator &&
                         locations[0]->type != OTF2_LOCATION_TYPE_METRIC;
  add_process(tree, process, is_single ? describe(tree, locations[0]) : LV_NO_ATTRIBUTES);
  locations[0]->container = process->container;
  for (size_t i = is_single; i < n_locations; i++) {
    OtfLocation *location = locations[i];
    const LvId name = otf_string(tree->definitions, location->name)
                          ?: otf_format(tree->builder, "%s %zu", kind_of(location), i);
    location->container =
        add_container(tree, process->container, kind_of(location), name, describe(tree, location));
  }
}

LvId otf_define_containers(OtfDefinitions *definitions) {
  g_autoptr(GArray) type_of = g_array_new(FALSE, TRUE, sizeof(LvId));
  g_array_set_size(type_of, 1);
  Tree tree = {.definitions = definitions, .builder = definitions->builder, .type_of = type_of};
  OtfLocation **locations = (OtfLocation **)definitions->locations.items;
  const size_t n_locations = definitions->locations.n_items;
  if (n_locations > 0)
    qsort(locations, n_locations, sizeof(OtfLocation *), compare_locations);
  for (size_t first = 0, end = 0; first < n_locations; first = end) {
    while (end < n_locations && locations[end]->process == locations[first]->process)
      end++;
    add_locations(&tree, locations + first, end - first);
  }
  /* Those without locations may still be a metric's scope. */
  for (size_t i = 0; i < definitions->processes.n_items; i++) {
    OtfProcess *process = definitions->processes.items[i];
    if (process->container == LV_ROOT)
      add_process(&tree, process, LV_NO_ATTRIBUTES);
  }
  for (size_t i = 0; i < definitions->nodes.n_items; i++)
    container_of_node(&tree, definitions->nodes.items[i]);
  otf_table_clear(&tree.types);
  otf_table_clear(&tree.namesakes);
  return g_array_index(type_of, LvId, n_locations > 0 ? locations[0]->container : LV_ROOT);
}
