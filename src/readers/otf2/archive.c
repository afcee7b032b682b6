#include "archive.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "chunks.h"
#include "model/last-words.h"
#include "readers/confinement.h"
#include "readers/folder.h"

#define MAGIC "OTF2"
#define MAGIC_OFFSET 2
#define SUBSTRATE_OFFSET 28

static const char *const LINK_NAMES[] = {"archive.otf2", "archive.def", "archive"};

static _Thread_local OTF2_ErrorCode first_failure;
static _Thread_local LvLastWords *last_words;

static OTF2_ErrorCode note_failure(void *data, const char *file, uint64_t line,
                                   const char *function, OTF2_ErrorCode code, const char *format,
                                   va_list arguments) {
  if (first_failure <= OTF2_SUCCESS)
    first_failure = code;
  return code;
}

const char *otf_take_failure(void) {
  const OTF2_ErrorCode code = first_failure;
  first_failure = OTF2_SUCCESS;
  return OTF2_Error_GetDescription(code > OTF2_SUCCESS ? code : OTF2_ERROR_INVALID_DATA);
}

bool otf_is_anchor(const char *head, size_t length) {
  return length >= MAGIC_OFFSET + sizeof MAGIC && head[0] == '\3' &&
         memcmp(head + MAGIC_OFFSET, MAGIC, sizeof MAGIC) == 0;
}

static char *dup_without_extension(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && !strchr(dot, '/') ? g_strndup(path, (size_t)(dot - path)) : g_strdup(path);
}

/* STEM + `ending`, in whatever letter case it exists; or NULL. */
static char *find_part(const char *stem, const char *ending) {
  g_autofree char *wanted = g_strconcat(stem, ending, NULL);
  if (g_file_test(wanted, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&wanted);
  g_autofree char *folder = g_path_get_dirname(stem);
  g_auto(GStrv) paths = lv_folder_list(folder, NULL);
  for (char **path = paths; path && *path; path++)
    if (g_ascii_strcasecmp(*path, wanted) == 0)
      return g_strdup(*path);
  return NULL;
}

char *otf_find_anchor(const char *path) {
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
    g_autofree char *definitions = find_part(path, ".def");
    return definitions ? find_part(path, ".otf2") : NULL;
  }
  g_autofree char *lower = g_ascii_strdown(path, -1);
  if (!(g_str_has_suffix(lower, ".def") || g_str_has_suffix(lower, ".evt")) ||
      !g_file_test(path, G_FILE_TEST_EXISTS))
    return NULL;
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *stem = dup_without_extension(absolute);
  g_autofree char *folder = g_path_get_dirname(absolute);
  return find_part(stem, ".otf2") ?: find_part(folder, ".otf2");
}

/* For a renamed anchor: the only definitions beside it that have a folder but no anchor. */
static char *find_orphaned_definitions(const char *anchor) {
  g_autofree char *folder = g_path_get_dirname(anchor);
  g_auto(GStrv) paths = lv_folder_list(folder, NULL);
  const char *found = NULL;
  for (char **path = paths; path && *path; path++) {
    g_autofree char *stem = dup_without_extension(*path);
    if (!g_str_has_suffix(*path, ".def") || !g_file_test(stem, G_FILE_TEST_IS_DIR))
      continue;
    g_autofree char *own_anchor = find_part(stem, ".otf2");
    if (!own_anchor && found)
      return NULL;
    found = own_anchor ? found : *path;
  }
  return g_strdup(found);
}

/* libotf2 derives all names from the anchor's, which has to end in ".otf2". */
static bool link_parts(OtfArchive *archive, const char *definitions, GError **error) {
  if (!(archive->links = g_dir_make_tmp("loomview-XXXXXX", error)))
    return false;
  g_autofree char *anchor = g_steal_pointer(&archive->anchor);
  archive->anchor = g_build_filename(archive->links, LINK_NAMES[0], NULL);
  const char *targets[G_N_ELEMENTS(LINK_NAMES)] = {anchor, definitions, archive->stem};
  for (size_t i = 0; i < G_N_ELEMENTS(LINK_NAMES); i++) {
    g_autoptr(GFile) link = g_file_new_build_filename(archive->links, LINK_NAMES[i], NULL);
    if (!g_file_make_symbolic_link(link, targets[i], NULL, error))
      return false;
  }
  return true;
}

static bool find_parts(OtfArchive *archive, const char *path, GError **error) {
  archive->anchor = g_canonicalize_filename(path, NULL);
  g_autofree char *stem = dup_without_extension(archive->anchor);
  g_autofree char *definitions =
      find_part(stem, ".def") ?: find_orphaned_definitions(archive->anchor);
  if (!definitions) {
    g_autofree char *name = g_filename_display_name(stem);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("The archive’s definitions, “%s.def”, are missing."), name);
    return false;
  }
  g_autofree char *found_stem = dup_without_extension(definitions);
  archive->stem = find_part(found_stem, "") ?: g_strdup(found_stem);
  archive->definitions = g_strdup(definitions);
  if (!lv_part_check(archive->anchor, definitions, error) ||
      !lv_part_check(archive->anchor, archive->stem, error))
    return false;
  const bool is_regular = g_str_equal(stem, found_stem) && g_str_equal(stem, archive->stem) &&
                          g_str_has_suffix(archive->anchor, ".otf2") &&
                          g_str_has_suffix(definitions, ".def");
  return is_regular || link_parts(archive, definitions, error);
}

OTF2_Reader *otf_archive_open(const OtfArchive *archive) {
  last_words = lv_last_words_new_for_thread(archive->crash_sentence);
  OTF2_Reader *reader = OTF2_Reader_Open(archive->anchor);
  if (reader && OTF2_Reader_SetSerialCollectiveCallbacks(reader) == OTF2_SUCCESS)
    return reader;
  otf_archive_close(reader);
  return NULL;
}

void otf_archive_close(OTF2_Reader *reader) {
  if (reader)
    OTF2_Reader_Close(reader);
  g_clear_pointer(&last_words, lv_last_words_free);
}

static void copy_properties(OTF2_Reader *reader, LvBuilder *builder) {
  g_autofree char *creator = NULL;
  if (OTF2_Reader_GetCreator(reader, &creator) == OTF2_SUCCESS && creator && *creator)
    lv_builder_set_property(builder, "producer", creator);
  uint32_t n_names = 0;
  g_autofree char **names = NULL;
  OTF2_Reader_GetPropertyNames(reader, &n_names, &names);
  for (uint32_t i = 0; i < n_names; i++) {
    g_autofree char *text = NULL;
    if (OTF2_Reader_GetProperty(reader, names[i], &text) == OTF2_SUCCESS)
      lv_builder_set_property(builder, names[i], text);
  }
}

static void name_sources(const OtfArchive *archive, const LvLoad *load) {
  g_autofree char *stem = dup_without_extension(load->path);
  g_autofree char *usual_definitions = g_strconcat(stem, ".def", NULL);
  g_autofree char *events = g_build_filename(archive->stem, "*.evt", NULL);
  g_autofree char *local_definitions = g_build_filename(archive->stem, "*.def", NULL);
  lv_load_add_source(load, archive->definitions);
  lv_load_add_source(load, usual_definitions);
  lv_load_add_sources(load, events);
  lv_load_add_sources(load, local_definitions);
}

bool otf_archive_init(OtfArchive *archive, const LvLoad *load, GError **error) {
  OTF2_Error_RegisterCallback(note_failure, NULL);
  g_autofree char *name = g_filename_display_name(load->path);
  /* A libotf2 without SIONlib would only say that it cannot open the anchor. */
  if (load->head_length > SUBSTRATE_OFFSET && load->head[SUBSTRATE_OFFSET] == OTF2_SUBSTRATE_SION) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                _("“%s” is a SION archive, which cannot be read; record it with "
                  "SCOREP_TRACING_USE_SION=false."),
                name);
    return false;
  }
  if (!find_parts(archive, load->path, error))
    return false;
  name_sources(archive, load);
  if (g_cancellable_set_error_if_cancelled(load->cancellable, error))
    return false;
  archive->crash_sentence = g_strdup_printf(
      _("The reader crashed on the archive “%s”, which is probably damaged."), name);
  g_autoptr(OTF2_Reader) reader =
      otf_check_anchor(load->head, load->head_length) ? otf_archive_open(archive) : NULL;
  uint64_t definition_chunk_size = 0;
  if (!reader ||
      OTF2_Reader_GetChunkSize(reader, &archive->event_chunk_size, &definition_chunk_size) ||
      archive->event_chunk_size < OTF2_CHUNK_SIZE_MIN ||
      archive->event_chunk_size > OTF2_CHUNK_SIZE_MAX) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("The anchor “%s” is cut, damaged or too new for libotf2 %s: %s."), name,
                OTF2_VERSION, otf_take_failure());
    return false;
  }
  copy_properties(reader, load->builder);
  return true;
}

void otf_archive_clear(OtfArchive *archive) {
  for (size_t i = 0; archive->links && i < G_N_ELEMENTS(LINK_NAMES); i++) {
    g_autofree char *link = g_build_filename(archive->links, LINK_NAMES[i], NULL);
    g_unlink(link);
  }
  if (archive->links)
    g_rmdir(archive->links);
  g_free(archive->links);
  g_free(archive->crash_sentence);
  g_free(archive->anchor);
  g_free(archive->definitions);
  g_free(archive->stem);
}
