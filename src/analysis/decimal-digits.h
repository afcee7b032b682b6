/* What the writers of digits share; units.h declares those for exact numbers. */
#pragma once

#include "analysis/units.h"

#define LV_MAX_DECIMALS 18

static const uint64_t lv_powers_of_ten[LV_MAX_DECIMALS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
};
