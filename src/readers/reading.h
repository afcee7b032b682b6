/* A trace's file with its reader, and running that. */
#pragma once

#include "readers/load.h"
#include "readers/sources.h"

typedef struct {
  char *file;
  const LvReader *reader;
  GString *head;
} LvReading;

/* `path` is as for lv_load_trace. */
bool lv_reading_init(LvReading *reading, const char *path, GError **error);
void lv_reading_clear(LvReading *reading);

/* Fills an empty store. The reader names its files to `sources`. */
bool lv_reading_run(const LvReading *reading, LvStore *store, const LvLoadOptions *options,
                    LvSources *sources, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvReading, lv_reading_clear)
