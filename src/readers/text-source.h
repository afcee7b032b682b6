/* The bytes of a text file, unpacked if it is compressed (gzip, xz, zstd, bzip2), less any UTF-8
 * byte-order mark. It reads rather than maps, so a file that shrinks meanwhile only ends early. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct LvTextSource LvTextSource;

/* What has come out while a file packed better than a trace does. */
typedef struct LvSuspectText {
  _Atomic uint64_t n_bytes;
  _Atomic uint64_t n_lines;
} LvSuspectText;

LvTextSource *lv_text_source_open(const char *path, GError **error);
void lv_text_source_free(LvTextSource *source);

/* Makes one limit hold for this file and others. */
void lv_text_source_share_limit(LvTextSource *source, LvSuspectText *suspect);

/* Less than `size` only at the end, or where the rest cannot be read. */
size_t lv_text_source_read(LvTextSource *source, char *buffer, size_t size);

bool lv_text_source_is_packed(const LvTextSource *source);

/* Why reading stopped before the file's end, or NULL. */
const char *lv_text_source_failure(const LvTextSource *source);

/* Fails if reading stopped at a limit, as where a file unpacks without end. The file is then to be
 * refused. */
bool lv_text_source_check(const LvTextSource *source, GError **error);

/* The refusal of a line beyond LV_LONGEST_LINE. */
void lv_refuse_long_line(GError **error, const char *path, uint64_t line);

/* How much of the file was read, from 0 to 1. */
double lv_text_source_fraction(const LvTextSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvTextSource, lv_text_source_free)
