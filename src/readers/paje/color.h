#pragma once

#include "readers/scanner.h"

/* "r g b" from 0 to 1 or from 0 to 255, perhaps with commas or an alpha, or "rrggbb". 0 if it is
 * none of these. */
LvColor paje_parse_color(LvToken token);
