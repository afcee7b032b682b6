/* The interface of a reader plugin: a GModule that exports `lv_reader`. */
#pragma once

#include <gio/gio.h>
#include <gmodule.h>

#include "../model/builder.h"

/* Raised with any change to this header, or those it includes, that a built plugin would notice. */
#define LV_READER_ABI_VERSION 1

/* The most that a probe is shown. */
#define LV_PROBE_SIZE (256 * 1024)

/* `fraction` runs from 0 to 1. Called on any thread, one call at a time. */
typedef void (*LvProgressFunc)(double fraction, void *data);

typedef struct {
  const char *path;
  const char *head; /* what the probe was shown */
  size_t head_length;
  LvBuilder *builder;
  GCancellable *cancellable; /* may be NULL */

  /*< private >*/
  const char *const *options;
  LvProgressFunc progress;
  void *progress_data;
  struct LvSources *sources;
  struct LvSuspectText *suspect_in_parts;
} LvLoad;

/* What the user chose for an option such as "time-unit", or NULL. */
const char *lv_load_option(const LvLoad *load, const char *name);

/* One thread at a time may report. */
void lv_load_progress(const LvLoad *load, double fraction);

/* Names a file before it is read, or that would be read if it existed, so that an index is known
 * to be stale when it changes. A reader that reads `load->path` alone names that: no index is kept
 * for one that names nothing. */
void lv_load_add_source(const LvLoad *load, const char *path);

/* The same for all files of a folder that match the path's last part, which may hold * and ?, in
 * any letter case and packed or not. */
void lv_load_add_sources(const LvLoad *load, const char *glob);

typedef struct {
  uint32_t abi_version; /* LV_READER_ABI_VERSION; the first member in every version */
  const char *name;     /* for scripts, such as "paje" */
  const char *title;    /* for people, such as "Pajé" */
  /* Lower-case globs, ending with NULL, for file dialogs and for finding a trace in a folder. */
  const char *const *patterns;

  /* Whether a file is this format's. `head` is its first bytes, unpacked and without a byte-order
   * mark, with a NUL after them. */
  bool (*probe)(const char *head, size_t length);

  /* Optional. For a file or folder that is only a part of a trace, the path of the file to load
   * instead; otherwise NULL. */
  char *(*locate)(const char *path);

  /* Fails only where nothing can be read. Damage goes to lv_writer_problem. */
  bool (*load)(const LvLoad *load, GError **error);
} LvReader;

G_MODULE_EXPORT extern const LvReader lv_reader;
