/* What a chart is drawn for: a window or paper. Lengths are logical pixels. */
#pragma once

#include "render/charts/spots.h"
#include "render/palette.h"

typedef struct {
  double width;
  double height;
  double scale;   /* pixels of an image to a logical one */
  bool is_paper;  /* it stands alone, and nobody can point at it */
  bool is_vector; /* shapes stay shapes, and should while they are few */
  bool is_grey;
  bool shows_legend;
  LvTheme theme;
  const LvInks *inks;
  const LvPalette *palette; /* states have the colours of the timeline */
  LvSpots *spots;           /* drawing adds what can be pointed at; NULL on paper */
} LvChartSheet;
