/* The index of one trace: finding one that can be trusted, and keeping a new one. */
#pragma once

#include "readers/draft.h"
#include "readers/index-file.h"
#include "readers/load.h"

typedef struct {
  const char *file; /* the trace's */
  const LvReader *reader;
  const LvLoadOptions *options;
  uint64_t recipe;
  uint64_t language;
  char *path;        /* the chosen file, or the place in the cache */
  char *worded_path; /* in the cache, that of an index with translated problems; or NULL */
} LvIndex;

/* Fails if the chosen file is not an index. */
bool lv_index_init(LvIndex *index, const char *file, const LvReader *reader,
                   const LvLoadOptions *options, GError **error);
void lv_index_clear(LvIndex *index);

/* A descriptor of a sound index of the trace as it is now, or -1. */
int lv_index_open(const LvIndex *index);

/* The errors of these two are a sentence on why no index is kept. */
LvDraft *lv_index_begin(const LvIndex *index, GError **error);
bool lv_index_keep(const LvIndex *index, LvDraft *draft, const LvStore *store,
                   const LvSources *sources, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvIndex, lv_index_clear)
