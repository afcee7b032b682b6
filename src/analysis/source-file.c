#include "analysis/source-file.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#include "analysis/names.h"

/* A search of a whole disk has to end. */
#define MAX_FOLDERS 50000
#define CHUNK_SIZE 65536

typedef struct {
  char *top;   /* a real path that ends with a slash */
  GStrv parts; /* of the recorded path */
  guint n_parts;
  char *best;
  guint best_length;
} Search;

static guint count_shared_tail(const Search *search, const char *path) {
  g_auto(GStrv) parts = g_strsplit(path, "/", -1);
  const guint n_parts = g_strv_length(parts);
  guint length = 0;
  while (length < MIN(n_parts, search->n_parts) &&
         g_str_equal(parts[n_parts - 1 - length], search->parts[search->n_parts - 1 - length]))
    length++;
  return length;
}

static void try_folder(Search *search, const char *folder) {
  g_autofree char *path = g_build_filename(folder, search->parts[search->n_parts - 1], NULL);
  g_autofree char *real = realpath(path, NULL);
  if (!real || !g_str_has_prefix(real, search->top) || !g_file_test(real, G_FILE_TEST_IS_REGULAR))
    return;
  const guint length = count_shared_tail(search, path);
  if (length > search->best_length) {
    search->best_length = length;
    g_free(search->best);
    search->best = g_steal_pointer(&real);
  }
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

/* In order of name, so that the choice among equals is the same on every machine. */
static void list_subfolders(const char *folder, GPtrArray *folders) {
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  const guint first = folders->len;
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
      g_ptr_array_add(folders, g_steal_pointer(&path));
  }
  qsort(folders->pdata + first, folders->len - first, sizeof(char *), compare_names);
}

char *lv_source_find(const char *folder, const char *recorded, GCancellable *cancellable,
                     GError **error) {
  g_autofree char *real = realpath(folder, NULL);
  g_autofree char *top = g_build_filename(real ? real : folder, "/", NULL);
  g_autofree char *plain = g_canonicalize_filename(recorded, "/");
  g_auto(GStrv) parts = g_strsplit(plain + 1, "/", -1);
  Search search = {.top = top, .parts = parts, .n_parts = g_strv_length(parts)};
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(folders, g_strdup(top));
  guint next = 0;
  for (; next < MIN(folders->len, MAX_FOLDERS) && search.best_length < search.n_parts &&
         !g_cancellable_is_cancelled(cancellable);
       next++) {
    try_folder(&search, folders->pdata[next]);
    list_subfolders(folders->pdata[next], folders);
  }
  if (search.best)
    return search.best;
  g_autofree char *base = g_path_get_basename(plain);
  g_autofree char *name = lv_name_dup_printable(base);
  g_autofree char *place = lv_name_dup_printable(folder);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
              next == MAX_FOLDERS ? _("“%s” was not found: “%s” holds too many folders to search.")
                                  : _("There is no “%s” in “%s”."),
              name, place);
  return NULL;
}

typedef struct {
  LvSourceText *text;
  uint64_t last_line;
  GString *pending; /* the start of the line that is being read */
} Reading;

static void end_line(Reading *reading) {
  GString *pending = reading->pending;
  const bool is_cut = pending->len > LV_SOURCE_LINE_BYTES;
  if (!is_cut && g_str_has_suffix(pending->str, "\r"))
    g_string_truncate(pending, pending->len - 1);
  g_autofree char *valid =
      g_utf8_make_valid(pending->str, (gssize)MIN(pending->len, LV_SOURCE_LINE_BYTES));
  GString *shown = g_string_new(NULL);
  lv_name_append_printable(shown, valid, "\t");
  g_string_append(shown, is_cut ? "…" : "");
  g_ptr_array_add(reading->text->lines, g_string_free(shown, FALSE));
  g_string_truncate(pending, 0);
}

static void drop_early_lines(LvSourceText *text) {
  const guint n_dropped =
      MAX(text->lines->len, 2 * LV_SOURCE_CONTEXT + 1) - (2 * LV_SOURCE_CONTEXT + 1);
  g_ptr_array_remove_range(text->lines, 0, n_dropped);
  text->first_line += n_dropped;
}

static void take_chunk(Reading *reading, const char *next, const char *end) {
  LvSourceText *text = reading->text;
  while (next < end && text->first_line + text->lines->len <= reading->last_line) {
    const char *line_end = memchr(next, '\n', end - next);
    const size_t room = LV_SOURCE_LINE_BYTES + 1 - reading->pending->len;
    g_string_append_len(reading->pending, next,
                        (gssize)MIN((size_t)((line_end ? line_end : end) - next), room));
    next = line_end ? line_end + 1 : end;
    if (line_end)
      end_line(reading);
  }
  text->has_more = next < end;
  drop_early_lines(text);
}

LvSourceText *lv_source_read(const char *path, uint64_t line, GCancellable *cancellable,
                             GError **error) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInputStream) stream = g_file_read(file, cancellable, error);
  if (!stream)
    return NULL;
  g_autoptr(LvSourceText) text = g_new(LvSourceText, 1);
  *text = (LvSourceText){g_strdup(path), 1, g_ptr_array_new_with_free_func(g_free), false};
  g_autoptr(GString) pending = g_string_new(NULL);
  Reading reading = {text, MAX(line, LV_SOURCE_CONTEXT + 1) + LV_SOURCE_CONTEXT, pending};
  g_autofree char *chunk = g_malloc(CHUNK_SIZE);
  while (!text->has_more) {
    const gssize length =
        g_input_stream_read(G_INPUT_STREAM(stream), chunk, CHUNK_SIZE, cancellable, error);
    if (length < 0)
      return NULL;
    if (length == 0)
      break;
    if (memchr(chunk, '\0', length)) {
      g_autofree char *name = lv_name_dup_printable(path);
      g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _("“%s” is not a text file."), name);
      return NULL;
    }
    take_chunk(&reading, chunk, chunk + length);
  }
  if (pending->len > 0)
    end_line(&reading);
  return g_steal_pointer(&text);
}

void lv_source_text_free(LvSourceText *text) {
  if (!text)
    return;
  g_free(text->path);
  g_ptr_array_unref(text->lines);
  g_free(text);
}
