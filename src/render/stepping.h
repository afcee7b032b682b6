/* Where picks lie among the rows, and the ways from one to its neighbours. A `direction` is -1 for
 * earlier or up, and 1 for later or down. */
#pragma once

#include "render/layout.h"
#include "render/pick.h"

/* The call at `depth` or the record at `time`, or else one next to that time. */
LvPick lv_pick_near(const LvTrace *trace, const LvTrack *track, LvTime time, uint32_t depth);

/* What the row draws at that time and height; else its container. */
LvPick lv_pick_in_row(const LvLayout *layout, uint32_t row, LvTime time, double y);

/* The same for a point, with no regard to arrows and events. Nothing outside the rows. */
LvPick lv_pick_at(const LvLayout *layout, double x, double y);

/* The row, or the lane of a flame chart, that shows it. False if there is none. */
bool lv_pick_find_lane(const LvLayout *layout, LvPick pick, LvRect *lane);

/* The middle of what the view shows of it, or of all of it if that is nothing. */
LvTime lv_pick_time_in_view(const LvLayout *layout, LvPick pick);

/* Something in the middle of the view, to start from. */
LvPick lv_pick_middle(const LvLayout *layout);

/* The next call to begin that the row draws, or the track's next record. At the end, `pick`. */
LvPick lv_pick_step(const LvLayout *layout, LvPick pick, int direction);

/* What lies at its time in the next lane or row. At the end, `pick`. */
LvPick lv_pick_move(const LvLayout *layout, LvPick pick, int direction);
