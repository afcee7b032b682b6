#pragma once

#include <stddef.h>

/* The number below which `share` of them lie; it sorts them. There must be some. */
double lv_quantile(double *numbers, size_t count, double share);
