/* All that decides a picture of one trace. The window, undo and the command line share it. Set the
 * public members directly; a copy is cheap and independent, so it may go to another thread. */
#pragma once

#include "model/trace.h"
#include "render/bookmarks.h"
#include "render/chart-options.h"
#include "render/message-filter.h"
#include "render/name-styles.h"
#include "render/row-choice.h"
#include "render/selection.h"
#include "render/shared-names.h"

/* What a view says about one container. */
typedef enum {
  LV_MARK_FOLDED = 1 << 0, /* it and all below it share one row */
  LV_MARK_HIDDEN = 1 << 1, /* its own data is left out; containers below it have their own mark */
  LV_MARK_PINNED = 1 << 2, /* it and all below it come first, and stay while the rest scroll */
  LV_MARK_FLAME = 1 << 3,  /* its rows of states have a lane for each depth */
} LvMark;

/* What a view says about one counter or event type. A counter with neither of the first two has
 * graphs where a container has no states. */
typedef enum {
  LV_TYPE_GRAPHED = 1 << 0, /* a counter has a graph in each container that has it */
  LV_TYPE_LEFT_OUT = 1 << 1,
  LV_TYPE_OTHER_READING = 1 << 2, /* a level is shown as a rate, or a count as a level */
} LvTypeMark;

typedef enum {
  LV_THEME_LIGHT,
  LV_THEME_DARK,
} LvTheme;

typedef enum {
  LV_COLORS_DECLARED, /* the trace's own, and by category where it declares none */
  LV_COLORS_CATEGORY,
} LvColorScheme;

typedef enum {
  LV_COLOR_BY_STATE,
  LV_COLOR_BY_CATEGORY, /* one colour for each category */
  LV_COLOR_BY_CALLER,   /* calls that are no useful work are drawn as the nearest caller that is */
} LvColorBy;

/* A call on a container's main track, by the transition that begins it. */
typedef struct {
  LvId container; /* or LV_NONE */
  uint32_t row;
} LvCallSpot;

#define LV_NO_CALL_SPOT ((LvCallSpot){LV_NONE, 0})

/* A view's part in a comparison of runs, which comparison.h keeps. Zeros for a run on its own. */
typedef struct {
  bool is_set;
  bool hides_ruler; /* another run has it; the selection's length and the flags go with it */
  LvTime origin;    /* the run's own time at the common axis' zero */
  LvTime start;     /* of all the runs, likewise in its own time */
  LvTime end;
  LvSharedNames *names;
} LvCompared;

#define LV_ALL_DEPTHS 0
#define LV_FIT_ROWS 0.0

typedef struct {
  LvTime from; /* always before `to` */
  LvTime to;
  LvRowChoice rows;
  uint32_t depth; /* deeper calls are drawn as their caller at this depth; or LV_ALL_DEPTHS */
  LvColorBy color_by;
  double row_height; /* logical pixels, or LV_FIT_ROWS */
  double scroll;     /* logical pixels of rows above the top; layouts clamp it */
  LvSelection selection;
  LvBookmarks *bookmarks;
  LvTheme theme;
  LvColorScheme colors;
  LvNameStyles styles;
  char *query;         /* as analysis/search/query.h reads it, or ""; lv_view_set_query sets it */
  bool shows_messages; /* without it, no links or collectives are drawn either */
  bool shows_other_links;
  bool shows_collectives;
  LvMessageFilter message_filter;
  bool shows_waits;
  bool shows_critical_path;
  LvCallSpot explained;      /* the wait whose chain is drawn */
  bool has_corrected_clocks; /* its times are those of analysis/waiting/clocks.h */
  LvId heat_map; /* the name (a string) of the counter that replaces the states, or LV_NONE */
  const char *heat_metric; /* interned: one made of that counter and others, shown in its place; or
                              NULL. counter-choice.h sets both */
  bool is_bare; /* only the rows that have states, filling the picture: no text, axis or gaps */
  const char *chart; /* the kind whose page is open, or ""; a static string, such as its `name` */
  LvCompared compared;

  /*< private >*/
  LvTime start; /* of the whole run */
  LvTime end;
  uint32_t n_containers;
  GBytes *type_marks; /* an LvTypeMark byte for each type; shared among copies */
  GBytes *marks;      /* an LvMark byte for each container; shared among copies */
  GStrv color_rules;  /* "GLOB=#rrggbb" */
  LvChartOptions *chart_options;
} LvView;

/* The whole run with all rows fitted, in the light theme, with messages. */
LvView *lv_view_new(const LvTrace *trace);
LvView *lv_view_copy(const LvView *view);
void lv_view_free(LvView *view);
bool lv_view_equal(const LvView *a, const LvView *b);

/* Whether both make the same list of rows, or give each name the same colour. */
bool lv_view_same_rows(const LvView *a, const LvView *b);
bool lv_view_same_colors(const LvView *a, const LvView *b);

bool lv_view_same_overlays(const LvView *a, const LvView *b);

static inline bool lv_view_has_overlays(const LvView *view) {
  return view->shows_waits || view->shows_critical_path || view->explained.container != LV_NONE;
}

/* Time. Each keeps the range at least a tick long and within the extent: the run, or all the runs
 * that it is compared with. */

static inline LvTime lv_view_extent_start(const LvView *view) {
  return view->compared.is_set ? view->compared.start : view->start;
}

static inline LvTime lv_view_extent_end(const LvView *view) {
  return view->compared.is_set ? view->compared.end : view->end;
}

void lv_view_show_all(LvView *view);
bool lv_view_shows_all(const LvView *view);

/* The ends may come in either order. What lies outside the extent is cut off. */
void lv_view_set_range(LvView *view, LvTime from, LvTime to);

/* A `factor` above 1 zooms in. The time at `anchor`, 0 to 1 across the range, stays in place. */
void lv_view_zoom(LvView *view, double factor, double anchor);

/* Moves by a `share` of the range, to later times if positive. The length stays. */
void lv_view_pan(LvView *view, double share);

/* Moves the range to begin at `from`. The length stays. */
void lv_view_move_to(LvView *view, LvTime from);

/* Containers */

bool lv_view_has_mark(const LvView *view, LvId container, LvMark mark);
void lv_view_set_mark(LvView *view, LvId container, LvMark mark, bool is_set);

/* On a container and all below it. */
void lv_view_set_mark_below(LvView *view, const LvTrace *trace, LvId container, LvMark mark,
                            bool is_set);

/* Whether any container has it. */
bool lv_view_has_any_mark(const LvView *view, LvMark mark);

/* Sets `mark` on each container whose entry in `is_set` is true and clears it on the others. NULL
 * clears it on all. */
void lv_view_set_marks(LvView *view, LvMark mark, const bool *is_set);

/* Counters, events and links */

bool lv_view_type_has_mark(const LvView *view, LvId type, LvTypeMark mark);

/* Also for the other types of the same kind and name. */
void lv_view_set_type_mark(LvView *view, const LvTrace *trace, LvId type, LvTypeMark mark,
                           bool is_set);

static inline bool lv_view_shows_events(const LvView *view, const LvTrack *track) {
  return track->kind == LV_KIND_EVENT &&
         !lv_view_type_has_mark(view, track->type, LV_TYPE_LEFT_OUT);
}

bool lv_view_shows_links(const LvView *view, LvLinkClass link_class);

/* Whether the switches and the message filter let it through, wherever its ends lie. */
bool lv_view_shows_link(const LvView *view, const LvTrace *trace, LvLinkClass link_class,
                        const LvLink *link);

/* Colours */

/* What does not match is dimmed. */
void lv_view_set_query(LvView *view, const char *query);

/* Adds "GLOB=#rrggbb" for the states, events and counters whose name matches. It wins over
 * earlier rules, and over the colours that such names have been given so far. */
bool lv_view_add_color_rule(LvView *view, const char *rule, GError **error);

/* Charts. Each kind keeps its options while another is open. view-scope.h says what they are about.
 */

/* Never NULL; valid until the view's options are set or it is freed. */
LvOptionValues lv_view_get_chart_options(const LvView *view, const char *chart);
void lv_view_set_chart_options(LvView *view, const char *chart, LvOptionValues values);

/* Gives `view` the open page and all options of `source`. */
void lv_view_copy_charts(LvView *view, const LvView *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvView, lv_view_free)
