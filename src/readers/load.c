#include "load.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "folder.h"
#include "model/trace-private.h"
#include "plugins.h"
#include "reading.h"
#include "text-source.h"

const char *lv_load_option(const LvLoad *load, const char *name) {
  return g_environ_getenv((char **)load->options, name);
}

GStrv lv_reader_options_new(const char *time_unit, const char *const *event_types) {
  GStrv options = time_unit ? g_environ_setenv(NULL, "time-unit", time_unit, TRUE) : NULL;
  g_autofree char *list = event_types ? g_strjoinv(",", (char **)event_types) : NULL;
  return list ? g_environ_setenv(options, "event-type", list, TRUE) : options;
}

void lv_load_progress(const LvLoad *load, double fraction) {
  if (load->progress)
    load->progress(fraction, load->progress_data);
}

void lv_load_add_source(const LvLoad *load, const char *path) {
  lv_sources_add(load->sources, path, false);
}

void lv_load_add_sources(const LvLoad *load, const char *glob) {
  lv_sources_add(load->sources, glob, true);
}

static char *dup_format_titles(void) {
  GString *titles = g_string_new(NULL);
  for (const LvReader *const *reader = lv_plugins_readers(); *reader; reader++)
    g_string_append_printf(titles, "%s%s", titles->len > 0 ? ", " : "", (*reader)->title);
  return g_string_free(titles, FALSE);
}

static bool has_only_cr_line_ends(const GString *head) {
  return strchr(head->str, '\r') && !memchr(head->str, '\n', head->len);
}

static const LvReader *find_reader(const GString *head) {
  const LvReader *const *reader = lv_plugins_readers();
  while (*reader && !(*reader)->probe(head->str, head->len))
    reader++;
  return *reader;
}

/* As a spreadsheet may save a table. */
static bool needs_commas(const GString *head) {
  g_autoptr(GString) mended = g_string_new_len(head->str, (gssize)head->len);
  g_strdelimit(mended->str, ";\t", ',');
  return find_reader(mended) != NULL;
}

static void explain_refusal(const char *path, const GString *head, const char *failure,
                            GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *titles = dup_format_titles();
  g_autofree char *message = NULL;
  if (failure)
    message = g_strdup_printf(_("“%s” is cut or damaged at its beginning: %s."), name, failure);
  else if (head->len == 0)
    message = g_strdup_printf(_("“%s” is empty."), name);
  else if (head->len >= sizeof(uint64_t) &&
           memcmp(head->str, &(uint64_t){LV_TRACE_MAGIC}, sizeof(uint64_t)) == 0)
    message = g_strdup_printf(
        _("“%s” is an index. Open its trace with it, by --index or “Open with Index…”."), name);
  else if (!*titles)
    message =
        g_strdup_printf(_("“%s” cannot be opened, since no reader plugin is installed."), name);
  else if (g_str_has_prefix(head->str, "\xff\xfe") || g_str_has_prefix(head->str, "\xfe\xff"))
    message = g_strdup_printf(_("“%s” is UTF-16 text; save it as UTF-8."), name);
  else if (has_only_cr_line_ends(head))
    message = g_strdup_printf(_("“%s” ends its lines with CR alone; save it with LF."), name);
  else if (needs_commas(head))
    message = g_strdup_printf(
        _("“%s” separates its columns with semicolons or tabs; save it with commas."), name);
  else
    message = g_strdup_printf(_("“%s” is not a trace in a known format (%s)."), name, titles);
  const char *refusals = failure || head->len == 0 ? "" : lv_plugins_refusals();
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s%s", message, refusals);
}

/* Leaves the file's first bytes in `head`. */
static const LvReader *probe(const char *path, GString *head, GError **error) {
  g_autoptr(LvTextSource) source = lv_text_source_open(path, error);
  if (!source)
    return NULL;
  g_string_set_size(head, LV_PROBE_SIZE);
  g_string_truncate(head, lv_text_source_read(source, head->str, LV_PROBE_SIZE));
  const bool is_readable = head->len > 0 && !has_only_cr_line_ends(head);
  const LvReader *reader = is_readable ? find_reader(head) : NULL;
  if (reader)
    return reader;
  if (lv_text_source_check(source, error))
    explain_refusal(path, head, lv_text_source_failure(source), error);
  return NULL;
}

static bool is_named_like_a_trace(const char *path) {
  g_autofree char *name = g_path_get_basename(path);
  for (const LvReader *const *reader = lv_plugins_readers(); *reader; reader++)
    if (lv_reader_knows_name(*reader, name))
      return true;
  return false;
}

/* Content decides, but a run's folder may hold thousands of other files: those are looked into only
 * if no name looks like a trace's. */
GStrv lv_find_traces(const char *folder, GError **error) {
  g_auto(GStrv) paths = lv_folder_list(folder, error);
  if (!paths)
    return NULL;
  g_autoptr(GStrvBuilder) traces = g_strv_builder_new();
  g_autoptr(GString) head = g_string_new(NULL);
  bool has_found = false;
  for (int by_name = 1; by_name >= 0 && !has_found; by_name--) {
    for (char **path = paths; *path; path++) {
      if (is_named_like_a_trace(*path) == by_name && probe(*path, head, NULL)) {
        g_strv_builder_add(traces, *path);
        has_found = true;
      }
    }
  }
  return g_strv_builder_end(traces);
}

static char *find_only_trace(const char *folder, GError **error) {
  g_auto(GStrv) traces = lv_find_traces(folder, error);
  if (!traces)
    return NULL;
  const guint n_traces = g_strv_length(traces);
  if (n_traces == 1)
    return g_strdup(traces[0]);
  g_autofree char *name = g_filename_display_name(folder);
  if (n_traces == 0) {
    g_autofree char *message = g_strdup_printf(_("The folder “%s” holds no trace."), name);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "%s%s", message, lv_plugins_refusals());
    return NULL;
  }
  g_autofree char *first = g_filename_display_basename(traces[0]);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY,
              g_dngettext(GETTEXT_PACKAGE,
                          "The folder “%s” holds %u trace; name one, such as “%s”.",
                          "The folder “%s” holds %u traces; name one, such as “%s”.", n_traces),
              name, n_traces, first);
  return NULL;
}

/* The file of which `path` is a part, or NULL. */
static char *locate(const char *path) {
  /* A shell completes a folder's name with a slash. */
  g_autofree char *part = g_strdup(path);
  for (size_t end = strlen(part); end > 1 && part[end - 1] == G_DIR_SEPARATOR; end--)
    part[end - 1] = '\0';
  char *whole = NULL;
  for (const LvReader *const *reader = lv_plugins_readers(); *reader && !whole; reader++)
    whole = (*reader)->locate ? (*reader)->locate(part) : NULL;
  return whole;
}

/* The file to load, and its reader. */
static char *resolve(const char *path, const LvReader **found, GString *head, GError **error) {
  g_autofree char *file = g_file_test(path, G_FILE_TEST_IS_DIR)
                              ? locate(path) ?: find_only_trace(path, error)
                              : g_strdup(path);
  if (!file)
    return NULL;
  g_autoptr(GError) refusal = NULL;
  if ((*found = probe(file, head, &refusal)))
    return g_steal_pointer(&file);
  g_autofree char *whole = locate(file);
  if (whole)
    return (*found = probe(whole, head, error)) ? g_steal_pointer(&whole) : NULL;
  g_propagate_error(error, g_steal_pointer(&refusal));
  return NULL;
}

/* The one file in `folder` with a trace's name, or NULL. */
static char *find_only_trace_by_name(const char *folder) {
  g_auto(GStrv) paths = lv_folder_list(folder, NULL);
  const char *only = NULL;
  for (char **path = paths; path && *path; path++) {
    if (!is_named_like_a_trace(*path))
      continue;
    if (only)
      return NULL;
    only = *path;
  }
  return g_strdup(only);
}

/* Equal for the parts of one trace, however their paths are spelled. */
static char *dup_identity(const char *path) {
  g_autofree char *whole = locate(path) ?: find_only_trace_by_name(path);
  struct stat status;
  if (stat(whole ?: path, &status) != 0)
    return g_strdup(path);
  return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

GStrv lv_distinct_traces(const char *const *paths) {
  if (!paths[0] || !paths[1])
    return g_strdupv((char **)paths);
  g_autoptr(GStrvBuilder) distinct = g_strv_builder_new();
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (const char *const *path = paths; *path; path++)
    if (g_hash_table_add(seen, dup_identity(*path)))
      g_strv_builder_add(distinct, *path);
  return g_strv_builder_end(distinct);
}

bool lv_reading_init(LvReading *reading, const char *path, GError **error) {
  *reading = (LvReading){.head = g_string_new(NULL)};
  reading->file = resolve(path, &reading->reader, reading->head, error);
  return reading->file != NULL;
}

void lv_reading_clear(LvReading *reading) {
  g_free(reading->file);
  g_string_free(reading->head, TRUE);
}
