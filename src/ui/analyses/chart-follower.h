/* Keeps one kind of chart computed for a canvas's view, on a worker. While the user pans or
 * zooms, it waits for them to rest. A kind that takes further runs gets those that the canvas's
 * document, which must then be the first, is compared with.
 *
 * Signals: began(LvHeadway *), computed(), busy-changed() */
#pragma once

#include "ui/analyses/chart-job.h"
#include "ui/timeline/canvas.h"

#define LV_TYPE_CHART_FOLLOWER (lv_chart_follower_get_type())
G_DECLARE_FINAL_TYPE(LvChartFollower, lv_chart_follower, LV, CHART_FOLLOWER, GObject)

LvChartFollower *lv_chart_follower_new(LvCanvas *canvas, const LvChartKind *kind);

/* It computes only while it is active, which it is not at first, and has a size. */
void lv_chart_follower_set_active(LvChartFollower *self, bool is_active);
void lv_chart_follower_set_size(LvChartFollower *self, double width, double height);

/* Further runs, of LvTrace; or NULL. */
void lv_chart_follower_set_others(LvChartFollower *self, GPtrArray *others);

/* Sets the document's view, but stays with its present scope until the user chooses another. */
void lv_chart_follower_lead(LvChartFollower *self, const LvView *view);

/* Whether that keeps it from the view's scope, and the way to end it. */
bool lv_chart_follower_is_held(LvChartFollower *self);
void lv_chart_follower_release(LvChartFollower *self);

/* What its chart is of: the document's view, or the one that it is held at; and the further runs.
 */
const LvView *lv_chart_follower_get_view(LvChartFollower *self);
GPtrArray *lv_chart_follower_get_others(LvChartFollower *self);

/* The last that was finished, or NULL. */
const LvChartJob *lv_chart_follower_get_job(LvChartFollower *self);

/* Gives up the one that is on its way, until the view changes or it is told to start. */
void lv_chart_follower_cancel(LvChartFollower *self);
void lv_chart_follower_start(LvChartFollower *self);

/* Whether a newer one may be on its way. */
bool lv_chart_follower_is_busy(LvChartFollower *self);
