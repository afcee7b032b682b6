/* The size of a picture, from --size and --dpi. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  int width; /* pixels */
  int height;
  double scale; /* enlarges text and lines */
} LvPictureSize;

/* Either text may be NULL. An error is one of wrong usage. */
bool lv_picture_size_parse(LvPictureSize *size, const char *size_text, const char *dpi_text,
                           GError **error);
