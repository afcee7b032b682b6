#include "render/rows.h"

/* What one container adds to the picture. */
typedef struct {
  LvId state_track;
  uint32_t n_counters; /* shown ones */
  uint32_t n_own_rows;
  uint32_t n_shown_children;
  uint32_t n_rows; /* with all below it, were it not folded itself */
  uint32_t level;
  LvId top; /* of its chain */
  bool has_events;
  bool shows_constants;
} Plan;

typedef struct {
  const LvTrace *trace;
  const LvSurvey *survey;
  const LvView *view;
  Plan *plans;
  GArray *rows;
  GArray *tracks;
  GArray *branches;
  double *anchors;
  uint32_t n_gaps;
} Maker;

static LvId find_state_track(const Maker *maker, LvId id) {
  const LvTrace *trace = maker->trace;
  const LvContainer *container = &trace->containers[id];
  if (maker->view->state_type == LV_NONE)
    return container->main_track;
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++)
    if (trace->tracks[i].kind == LV_KIND_STATE &&
        trace->types[trace->tracks[i].type].name == maker->view->state_type)
      return i;
  return LV_NONE;
}

static bool shows_counter(const Maker *maker, const Plan *plan, LvId track) {
  return maker->trace->tracks[track].kind == LV_KIND_COUNTER &&
         (plan->shows_constants || maker->survey->track_varies[track]);
}

static uint32_t count_counters(const Maker *maker, const Plan *plan, const LvContainer *container) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < container->n_tracks; i++)
    count += shows_counter(maker, plan, container->first_track + i);
  return count;
}

/* States come first; without them, counters; without those, events or the ends of links. Counters
 * that never change, such as a host's speed, would only take room from a trace's states. */
static void plan_own_rows(const Maker *maker, LvId id) {
  const LvContainer *container = &maker->trace->containers[id];
  Plan *plan = &maker->plans[id];
  plan->state_track = LV_NONE;
  if (lv_view_has_mark(maker->view, id, LV_MARK_HIDDEN))
    return;
  plan->state_track = find_state_track(maker, id);
  plan->n_own_rows = plan->state_track != LV_NONE;
  if (plan->n_own_rows > 0 || maker->view->is_bare || maker->view->state_type != LV_NONE)
    return;

  plan->n_counters = count_counters(maker, plan, container);
  if (plan->n_counters == 0 && maker->trace->info.n_states == 0) {
    plan->shows_constants = true;
    plan->n_counters = count_counters(maker, plan, container);
  }
  for (uint32_t i = 0; i < container->n_tracks; i++)
    plan->has_events |= maker->trace->tracks[container->first_track + i].kind == LV_KIND_EVENT;
  const bool is_lone_end = maker->survey->is_link_end[id] && container->n_descendants == 0;
  plan->n_own_rows = MAX(plan->n_counters, (uint32_t)(plan->has_events || is_lone_end));
}

static bool is_folded(const Maker *maker, LvId id) {
  return maker->plans[id].n_rows > 1 && lv_view_has_mark(maker->view, id, LV_MARK_FOLDED);
}

static void plan_tree(const Maker *maker) {
  for (LvId id = maker->trace->n_containers; id-- > 0;) {
    Plan *plan = &maker->plans[id];
    plan_own_rows(maker, id);
    plan->n_rows += plan->n_own_rows;
    if (id != LV_ROOT && plan->n_rows > 0) {
      Plan *parent = &maker->plans[maker->trace->containers[id].parent];
      parent->n_rows += is_folded(maker, id) ? 1 : plan->n_rows;
      parent->n_shown_children++;
    }
  }
}

static void add_row(Maker *maker, LvRowKind kind, LvId container) {
  const LvRow row = {kind, container, maker->tracks->len, 0, maker->n_gaps, false};
  g_array_append_val(maker->rows, row);
}

static LvRow *last_row(const Maker *maker) {
  return &g_array_index(maker->rows, LvRow, maker->rows->len - 1);
}

static void add_track(Maker *maker, LvId track) {
  g_array_append_val(maker->tracks, track);
  last_row(maker)->n_tracks++;
}

static LvRowKind kind_of(const Plan *plan) {
  if (plan->state_track != LV_NONE)
    return LV_ROW_STATES;
  if (plan->n_counters > 0)
    return LV_ROW_COUNTER;
  return plan->has_events ? LV_ROW_EVENTS : LV_ROW_EMPTY;
}

/* Adds those of a container's tracks that suit the last row. Counters must be of one type. */
static void add_tracks(Maker *maker, LvId id) {
  const LvTrace *trace = maker->trace;
  const LvContainer *container = &trace->containers[id];
  const Plan *plan = &maker->plans[id];
  const LvRow *row = last_row(maker);
  if (row->kind == LV_ROW_STATES) {
    add_track(maker, plan->state_track);
    return;
  }
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++) {
    const LvId first = row->n_tracks > 0 ? g_array_index(maker->tracks, LvId, row->first_track) : i;
    if (row->kind == LV_ROW_COUNTER
            ? shows_counter(maker, plan, i) && trace->tracks[i].type == trace->tracks[first].type
            : trace->tracks[i].kind == LV_KIND_EVENT)
      add_track(maker, i);
  }
}

static void add_folded_row(Maker *maker, LvId id) {
  const LvContainer *container = &maker->trace->containers[id];
  const LvId *members = maker->trace->preorder + container->position;
  const uint32_t n_members = container->n_descendants + 1;
  LvRowKind kind = LV_ROW_EMPTY;
  for (uint32_t i = 0; i < n_members; i++)
    kind = MIN(kind, kind_of(&maker->plans[members[i]]));

  add_row(maker, kind, id);
  last_row(maker)->is_folded = true;
  for (uint32_t i = 0; i < n_members; i++) {
    if (kind_of(&maker->plans[members[i]]) == kind)
      add_tracks(maker, members[i]);
    /* Spread out, so that messages within the row keep a direction. */
    if (!lv_view_has_mark(maker->view, members[i], LV_MARK_HIDDEN))
      maker->anchors[members[i]] = maker->rows->len - 1 + 0.1 + 0.8 * (i + 0.5) / n_members;
  }
}

static void add_counter_rows(Maker *maker, LvId id, LvBranch *branch) {
  const LvContainer *container = &maker->trace->containers[id];
  const Plan *plan = &maker->plans[id];
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++) {
    if (!shows_counter(maker, plan, i))
      continue;
    const LvId type = maker->trace->tracks[i].type;
    const LvBranch leaf = {LV_NONE, id, type, LV_NONE, plan->level + 1, maker->rows->len, 1, false};
    if (plan->n_rows == 1)
      branch->counter_type = type;
    else
      g_array_append_val(maker->branches, leaf);
    add_row(maker, LV_ROW_COUNTER, id);
    add_track(maker, i);
  }
}

/* Ends a chain at `id` with a label, and adds the container's own rows. */
static void add_branch(Maker *maker, LvId id) {
  const Plan *plan = &maker->plans[id];
  const bool folded = is_folded(maker, id);
  const bool is_group = plan->n_rows > 1;
  LvBranch branch = {.top = plan->top,
                     .container = id,
                     .counter_type = LV_NONE,
                     .fold = is_group ? id : LV_NONE,
                     .level = plan->level,
                     .first_row = maker->rows->len,
                     .n_rows = folded ? 1 : plan->n_rows,
                     .has_children = is_group && !folded};
  if (folded) {
    add_folded_row(maker, id);
  } else if (plan->n_counters > 0) {
    add_counter_rows(maker, id, &branch);
  } else if (plan->n_own_rows > 0) {
    add_row(maker, kind_of(plan), id);
    add_tracks(maker, id);
  }
  g_array_append_val(maker->branches, branch);
}

/* A gap sets a group apart from whatever lies above and below it. */
static void add_gap_before(Maker *maker, LvId id) {
  const LvId parent = maker->trace->containers[id].parent;
  if (maker->rows->len == 0 || last_row(maker)->n_gaps != maker->n_gaps)
    return;
  const LvRow *above = last_row(maker);
  const bool opens_group = maker->plans[id].n_rows > 1 && !is_folded(maker, id);
  const bool closes_group =
      above->container != parent &&
      maker->plans[above->container].level +
              (!above->is_folded && maker->plans[above->container].n_rows > 1) >
          maker->plans[id].level;
  maker->n_gaps += opens_group || closes_group;
}

static bool passes_through(const Maker *maker, LvId id) {
  return maker->plans[id].n_own_rows == 0 && !is_folded(maker, id);
}

/* A container without a row lends its links to the nearest one above it that is shown. */
static void set_anchor(const Maker *maker, LvId id) {
  const LvId parent = maker->trace->containers[id].parent;
  if (lv_view_has_mark(maker->view, id, LV_MARK_HIDDEN))
    return;
  if (maker->plans[id].n_rows > 0)
    maker->anchors[id] = maker->rows->len + 0.5;
  else if (id != LV_ROOT && maker->plans[parent].n_own_rows > 0)
    maker->anchors[id] = maker->anchors[parent];
}

/* Returns the trunk. */
static LvId add_all(Maker *maker) {
  const LvTrace *trace = maker->trace;
  LvId trunk = LV_ROOT;
  bool is_in_trunk = true;
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    Plan *plan = &maker->plans[id];
    set_anchor(maker, id);
    if (plan->n_rows == 0)
      continue;
    if (is_in_trunk && passes_through(maker, id)) {
      trunk = id;
      is_in_trunk = plan->n_shown_children == 1;
      continue;
    }
    is_in_trunk = false;

    const LvId parent = trace->containers[id].parent;
    plan->top = id;
    if (id != LV_ROOT && !(parent == trunk && passes_through(maker, parent))) {
      const Plan *above = &maker->plans[parent];
      const bool continues_chain = above->n_own_rows == 0 && above->n_shown_children == 1;
      plan->top = continues_chain ? above->top : id;
      plan->level = above->level + !continues_chain;
    }
    add_gap_before(maker, id);
    if (!passes_through(maker, id) || plan->n_shown_children > 1)
      add_branch(maker, id);
    if (is_folded(maker, id))
      position += trace->containers[id].n_descendants;
  }
  return trunk;
}

static void sort_branches(LvRows *rows, const GArray *branches) {
  const LvBranch *unsorted = (const LvBranch *)branches->data;
  for (guint i = 0; i < branches->len; i++)
    rows->n_levels = MAX(rows->n_levels, unsorted[i].level + 1);
  /* Counted two places up, so that placing them leaves each level's start behind. */
  rows->level_starts = g_new0(uint32_t, rows->n_levels + 2);
  for (guint i = 0; i < branches->len; i++)
    rows->level_starts[unsorted[i].level + 2]++;
  for (uint32_t level = 2; level < rows->n_levels + 2; level++)
    rows->level_starts[level] += rows->level_starts[level - 1];
  rows->branches = g_new(LvBranch, branches->len + 1);
  for (guint i = 0; i < branches->len; i++)
    rows->branches[rows->level_starts[unsorted[i].level + 1]++] = unsorted[i];
}

LvRows *lv_rows_new(const LvTrace *trace, const LvSurvey *survey, const LvView *view) {
  LvRows *rows = g_atomic_rc_box_new0(LvRows);
  rows->anchors = g_new(double, trace->n_containers);
  for (LvId id = 0; id < trace->n_containers; id++) {
    rows->anchors[id] = -1;
    rows->hides_containers |= lv_view_has_mark(view, id, LV_MARK_HIDDEN);
  }
  g_autofree Plan *plans = g_new0(Plan, trace->n_containers);
  g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(LvBranch));
  Maker maker = {.trace = trace,
                 .survey = survey,
                 .view = view,
                 .plans = plans,
                 .rows = g_array_new(FALSE, FALSE, sizeof(LvRow)),
                 .tracks = g_array_new(FALSE, FALSE, sizeof(LvId)),
                 .branches = branches,
                 .anchors = rows->anchors};
  plan_tree(&maker);
  rows->trunk = add_all(&maker);
  sort_branches(rows, branches);
  rows->n_tracks = maker.tracks->len;
  rows->n_rows = maker.rows->len;
  rows->rows = (LvRow *)g_array_free(maker.rows, FALSE);
  rows->tracks = (LvId *)g_array_free(maker.tracks, FALSE);
  return rows;
}

LvRows *lv_rows_ref(LvRows *rows) {
  return g_atomic_rc_box_acquire(rows);
}

static void clear_rows(void *data) {
  LvRows *rows = data;
  g_free(rows->rows);
  g_free(rows->tracks);
  g_free(rows->branches);
  g_free(rows->level_starts);
  g_free(rows->anchors);
}

void lv_rows_unref(LvRows *rows) {
  g_atomic_rc_box_release_full(rows, clear_rows);
}

const LvBranch *lv_rows_find_branch(const LvRows *rows, uint32_t level, uint32_t row) {
  uint32_t low = rows->level_starts[level];
  uint32_t high = rows->level_starts[level + 1];
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (rows->branches[middle].first_row + rows->branches[middle].n_rows <= row)
      low = middle + 1;
    else
      high = middle;
  }
  return &rows->branches[low];
}
