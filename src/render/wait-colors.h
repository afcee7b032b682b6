/* One colour for each kind of wait, in the charts and on the timeline. */
#pragma once

#include "analysis/waiting/wait-states.h"
#include "render/color.h"

LvColor lv_wait_color(LvWaitKind kind, LvTheme theme);
