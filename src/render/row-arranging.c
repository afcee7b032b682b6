#include "render/row-arranging.h"

#include "render/row-plan.h"

/* Where a container's label lies in the tree. */
typedef struct {
  uint32_t level;
  LvId top; /* of its chain */
} Place;

typedef struct {
  const LvTrace *trace;
  const LvSurvey *survey;
  const LvView *view;
  const LvSortOrder *order;
  const LvId *preorder;
  const LvRowPlan *plan;
  const LvContainerPlan *plans;
  Place *places;
  LvId trunk;
  GArray *rows;
  GArray *tracks;
  GArray *branches;
  double *anchors;
  uint32_t n_gaps;
  uint32_t last_level; /* of the label that the last row has to itself */
} Maker;

static void add_row(Maker *maker, LvRowKind kind, LvId container) {
  const LvRow row = {.kind = kind,
                     .container = container,
                     .first_track = maker->tracks->len,
                     .n_gaps = maker->n_gaps,
                     .n_lanes = maker->plans[container].is_pinned};
  g_array_append_val(maker->rows, row);
}

static LvRow *last_row(const Maker *maker) {
  return &g_array_index(maker->rows, LvRow, maker->rows->len - 1);
}

static void add_track(Maker *maker, LvId track) {
  g_array_append_val(maker->tracks, track);
  last_row(maker)->n_tracks++;
}

static void add_gap(Maker *maker) {
  if (maker->rows->len > 0)
    maker->n_gaps = last_row(maker)->n_gaps + 1;
}

static void add_own_tracks(Maker *maker, LvId id, const LvOwnRow *own) {
  const LvContainer *container = &maker->trace->containers[id];
  if (own->track != LV_NONE)
    add_track(maker, own->track);
  if (own->kind != LV_ROW_EVENTS)
    return;
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++)
    if (lv_view_shows_events(maker->view, &maker->trace->tracks[i]))
      add_track(maker, i);
}

/* Adds the first of a member's rows that suits the folded one. Counters must be of one name. */
static void add_member(Maker *maker, LvId id) {
  const LvRow *row = last_row(maker);
  const LvTrack *tracks = maker->trace->tracks;
  const LvType *types = maker->trace->types;
  const LvOwnRow *own = lv_row_plan_own(maker->plan, id);
  for (const LvOwnRow *end = own + maker->plans[id].n_own; own < end; own++) {
    if (own->kind == row->kind &&
        (row->kind != LV_ROW_COUNTER || row->n_tracks == 0 ||
         types[tracks[own->track].type].name ==
             types[tracks[g_array_index(maker->tracks, LvId, row->first_track)].type].name)) {
      add_own_tracks(maker, id, own);
      return;
    }
  }
}

static bool is_member(const Maker *maker, LvId id, LvId folded) {
  return !maker->plans[id].is_left_out &&
         maker->plans[id].is_pinned == maker->plans[folded].is_pinned;
}

static void add_folded_row(Maker *maker, uint32_t position) {
  const LvId *members = maker->preorder + position;
  const LvId id = members[0];
  const uint32_t n_members = maker->trace->containers[id].n_descendants + 1;
  LvRowKind kind = LV_ROW_EMPTY;
  for (uint32_t i = 0; i < n_members; i++)
    if (is_member(maker, members[i], id) && maker->plans[members[i]].n_own > 0)
      kind = MIN(kind, lv_row_plan_own(maker->plan, members[i])->kind);

  add_row(maker, kind, id);
  last_row(maker)->is_folded = true;
  for (uint32_t i = 0; i < n_members; i++) {
    if (!is_member(maker, members[i], id))
      continue;
    add_member(maker, members[i]);
    /* Spread out, so that messages within the row keep a direction. */
    maker->anchors[members[i]] = maker->rows->len - 1 + 0.1 + 0.8 * (i + 0.5) / n_members;
  }
}

/* Whether a row is named by its type: a graph always is, and states where there are several. */
static bool names_type(const Maker *maker, LvId id, const LvOwnRow *own) {
  const LvOwnRow *first = lv_row_plan_own(maker->plan, id);
  if (maker->view->heat_map != LV_NONE)
    return false;
  return own->kind == LV_ROW_COUNTER || (own->kind == LV_ROW_STATES && maker->plans[id].n_own > 1 &&
                                         first[1].kind == LV_ROW_STATES);
}

/* `branch` is the container's label, unless its rows are among others below that. */
static void add_own_rows(Maker *maker, LvId id, LvBranch *branch) {
  const LvOwnRow *own = lv_row_plan_own(maker->plan, id);
  if (maker->plans[id].n_own > 0)
    maker->anchors[id] = maker->rows->len + 0.5;
  for (const LvOwnRow *end = own + maker->plans[id].n_own; own < end; own++) {
    const LvId type = names_type(maker, id, own) ? maker->trace->tracks[own->track].type : LV_NONE;
    const LvBranch leaf = {.top = LV_NONE,
                           .container = id,
                           .type = type,
                           .type_label = type != LV_NONE ? maker->survey->type_labels[type] : NULL,
                           .fold = LV_NONE,
                           .level = maker->places[id].level + 1,
                           .first_row = maker->rows->len,
                           .n_rows = 1,
                           .ticks = LV_NOT_TIMED};
    if (branch) {
      branch->type = type;
      branch->type_label = leaf.type_label;
    } else if (type != LV_NONE) {
      g_array_append_val(maker->branches, leaf);
    }
    maker->last_level = leaf.level - (branch != NULL);
    add_row(maker, own->kind, id);
    add_own_tracks(maker, id, own);
  }
}

/* A parent's counters would push the states below it out of sight, so they come after them. */
static bool comes_last(const Maker *maker, LvId id) {
  const LvContainerPlan *plan = &maker->plans[id];
  return plan->n_own > 0 && plan->has_states && !plan->is_folded &&
         lv_row_plan_own(maker->plan, id)->kind == LV_ROW_COUNTER;
}

/* Ends a chain with a label over `n_rows`, and adds the container's own rows. */
static void add_branch(Maker *maker, uint32_t position, uint32_t n_rows, LvTime ticks) {
  const LvId id = maker->preorder[position];
  const LvContainerPlan *plan = &maker->plans[id];
  LvBranch branch = {.top = maker->places[id].top,
                     .container = id,
                     .type = LV_NONE,
                     .fold = n_rows > 1 || plan->is_folded ? id : LV_NONE,
                     .level = maker->places[id].level,
                     .first_row = maker->rows->len,
                     .n_rows = n_rows,
                     .ticks = ticks,
                     .has_children = n_rows > 1};
  /* A gap sets a group apart from whatever lies above and below it. */
  if (n_rows > 1 || maker->last_level > branch.level)
    add_gap(maker);
  if (plan->is_folded) {
    add_folded_row(maker, position);
    maker->last_level = branch.level;
  } else if (n_rows == plan->n_own || !comes_last(maker, id)) {
    add_own_rows(maker, id, n_rows == 1 ? &branch : NULL);
  }
  /* A parent's own row lies level with its children's. */
  if (plan->n_own > 0 && n_rows > plan->n_own)
    maker->last_level = branch.level + 1;
  g_array_append_val(maker->branches, branch);
}

static bool passes_through(const Maker *maker, LvId id) {
  return maker->plans[id].n_own == 0 && !maker->plans[id].is_folded;
}

static bool is_in_tree(const Maker *maker, LvId id) {
  return maker->plans[id].n_rows > 0 && !maker->plans[id].is_pinned;
}

static LvId find_trunk(const Maker *maker) {
  const LvContainer *containers = maker->trace->containers;
  LvId trunk = LV_ROOT;
  while (passes_through(maker, trunk) && maker->plans[trunk].n_shown_children == 1) {
    LvId child = containers[trunk].first_child;
    while (!is_in_tree(maker, child))
      child = containers[child].next_sibling;
    if (!passes_through(maker, child))
      break;
    trunk = child;
  }
  return trunk;
}

static void place_in_tree(const Maker *maker, LvId id) {
  const LvId parent = maker->trace->containers[id].parent;
  maker->places[id] = (Place){0, id};
  if (id == LV_ROOT || (parent == maker->trunk && passes_through(maker, parent)))
    return;
  const Place *above = &maker->places[parent];
  const bool continues_chain =
      maker->plans[parent].n_own == 0 && maker->plans[parent].n_shown_children == 1;
  maker->places[id] = continues_chain ? *above : (Place){above->level + 1, id};
}

/* Adds the rows that have waited for the containers up to `position`. */
static void close_groups(Maker *maker, GArray *waiting, uint32_t position) {
  for (; waiting->len > 0; g_array_set_size(waiting, waiting->len - 1)) {
    const uint32_t first = g_array_index(waiting, uint32_t, waiting->len - 1);
    const LvId id = maker->preorder[first];
    if (first + maker->trace->containers[id].n_descendants >= position)
      return;
    add_gap(maker);
    add_own_rows(maker, id, NULL);
  }
}

static void add_tree(Maker *maker) {
  const LvTrace *trace = maker->trace;
  g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = maker->preorder[position];
    const LvContainerPlan *plan = &maker->plans[id];
    if (!is_in_tree(maker, id))
      continue;
    close_groups(maker, waiting, position);
    if (!plan->is_left_out)
      maker->anchors[id] = maker->rows->len + 0.5;
    if (id <= maker->trunk && passes_through(maker, id))
      continue;
    place_in_tree(maker, id);
    if (!passes_through(maker, id) || plan->n_shown_children > 1)
      add_branch(maker, position, plan->is_folded ? 1 : plan->n_rows, LV_NOT_TIMED);
    if (comes_last(maker, id))
      g_array_append_val(waiting, position);
    if (plan->is_folded)
      position += trace->containers[id].n_descendants;
  }
  close_groups(maker, waiting, trace->n_containers);
}

/* A container in a list, outside the tree. */
typedef struct {
  uint32_t position;
  LvTime ticks;
} Entry;

/* A folded row has the mean of its members'. */
static LvTime ticks_of(const Maker *maker, uint32_t position) {
  const LvId id = maker->preorder[position];
  if (!maker->order || !maker->order->ticks)
    return LV_NOT_TIMED;
  if (!maker->plans[id].is_folded)
    return maker->order->ticks[id];
  double sum = 0;
  uint32_t count = 0;
  for (uint32_t i = 0; i <= maker->trace->containers[id].n_descendants; i++) {
    const LvId member = maker->preorder[position + i];
    if (is_member(maker, member, id) && maker->order->ticks[member] != LV_NOT_TIMED) {
      sum += (double)maker->order->ticks[member];
      count++;
    }
  }
  return count > 0 ? (LvTime)(sum / count + 0.5) : LV_NOT_TIMED;
}

static int compare_entries(const void *a, const void *b) {
  const Entry *first = a;
  const Entry *second = b;
  return (first->ticks < second->ticks) - (first->ticks > second->ticks);
}

/* Each label names the containers above it too, but for the trunk. */
static void add_list(Maker *maker, bool are_pinned) {
  const LvTrace *trace = maker->trace;
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = maker->preorder[position];
    const LvId parent = trace->containers[id].parent;
    const bool is_top = id == LV_ROOT || parent == LV_ROOT || parent == maker->trunk;
    maker->places[id] = (Place){0, is_top ? id : maker->places[parent].top};
    if (maker->plans[id].is_pinned != are_pinned || passes_through(maker, id))
      continue;
    const Entry entry = {position, ticks_of(maker, position)};
    g_array_append_val(entries, entry);
    if (maker->plans[id].is_folded)
      position += trace->containers[id].n_descendants;
  }
  g_array_sort(entries, compare_entries);
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    const LvContainerPlan *plan = &maker->plans[maker->preorder[entry->position]];
    add_branch(maker, entry->position, plan->is_folded ? 1 : plan->n_own, entry->ticks);
  }
}

/* A container without a row lends its links to the nearest one above it that is shown, or to the
 * rows below it. */
static void lend_anchors(const Maker *maker) {
  const LvTrace *trace = maker->trace;
  double *anchors = maker->anchors;
  for (LvId id = LV_ROOT + 1; id < trace->n_containers; id++) {
    const LvId parent = trace->containers[id].parent;
    if (anchors[id] < 0 && !maker->plans[id].is_left_out && maker->plans[parent].n_own > 0)
      anchors[id] = anchors[parent];
  }
  for (LvId id = trace->n_containers - 1; id > LV_ROOT; id--) {
    const LvId parent = trace->containers[id].parent;
    if (anchors[parent] < 0 && !maker->plans[parent].is_left_out)
      anchors[parent] = anchors[id];
  }
}

GArray *lv_rows_arrange(LvRows *rows, const LvTrace *trace, const LvSurvey *survey,
                        const LvView *view) {
  g_auto(LvRowPlan) plan = lv_row_plan_make(trace, survey, view);
  rows->anchors = g_new(double, trace->n_containers);
  for (LvId id = 0; id < trace->n_containers; id++) {
    rows->anchors[id] = -1;
    rows->hides_containers |= plan.containers[id].is_left_out;
  }
  const LvSortOrder *order = view->rows.order;
  g_autofree Place *places = g_new0(Place, trace->n_containers);
  GArray *branches = g_array_new(FALSE, FALSE, sizeof(LvBranch));
  Maker maker = {.trace = trace,
                 .survey = survey,
                 .view = view,
                 .order = order,
                 .preorder = order && order->preorder ? order->preorder : trace->preorder,
                 .plan = &plan,
                 .plans = plan.containers,
                 .places = places,
                 .rows = g_array_new(TRUE, FALSE, sizeof(LvRow)),
                 .tracks = g_array_new(FALSE, FALSE, sizeof(LvId)),
                 .branches = branches,
                 .anchors = rows->anchors};
  rows->trunk = maker.trunk = find_trunk(&maker);
  add_list(&maker, true);
  rows->n_pinned = maker.rows->len;
  add_gap(&maker);
  if (order && order->ticks)
    add_list(&maker, false);
  else
    add_tree(&maker);
  lend_anchors(&maker);
  rows->n_tracks = maker.tracks->len;
  rows->n_rows = maker.rows->len;
  rows->rows = (LvRow *)g_array_free(maker.rows, FALSE);
  rows->tracks = (LvId *)g_array_free(maker.tracks, FALSE);
  return branches;
}
