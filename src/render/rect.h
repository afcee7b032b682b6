#pragma once

/* Logical pixels. */
typedef struct {
  double x;
  double y;
  double width;
  double height;
} LvRect;
