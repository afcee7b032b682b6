#include "plugins.h"

#include <dlfcn.h>
#include <glib/gi18n-lib.h>

#include "folder.h"

typedef struct {
  GPtrArray *readers;
  GString *refusals;
} Plugins;

char *lv_plugins_dup_library_folder(void) {
  static const char within_library = 0;
  Dl_info library = {0};
  dladdr(&within_library, &library);
  g_autofree char *path = g_canonicalize_filename(library.dli_fname, NULL);
  return g_path_get_dirname(path);
}

static const LvReader *open_plugin(const char *path, GError **error) {
  GModule *module = g_module_open_full(path, G_MODULE_BIND_LOCAL, error);
  if (!module)
    return NULL;
  const LvReader *reader = NULL;
  if (!g_module_symbol(module, "lv_reader", (void **)&reader)) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, _("it exports no lv_reader"));
  } else if (reader->abi_version != LV_READER_ABI_VERSION) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                _("it was built for version %u of the reader interface, and this is version %u"),
                reader->abi_version, LV_READER_ABI_VERSION);
  } else if (!reader->name || !reader->title || !reader->patterns || !reader->probe ||
             !reader->load) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("its lv_reader is incomplete"));
  } else {
    g_module_make_resident(module);
    return reader;
  }
  g_module_close(module);
  return NULL;
}

static gboolean has_same_name(const void *a, const void *b) {
  return g_str_equal(((const LvReader *)a)->name, ((const LvReader *)b)->name);
}

static void refuse(Plugins *plugins, const char *path, const GError *error) {
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *reason = g_utf8_make_valid(error->message, -1);
  g_autofree char *sentence =
      g_strdup_printf(_("The reader plugin “%s” is not used: %s."), name, reason);
  g_printerr("%s\n", sentence);
  g_string_append_printf(plugins->refusals, " %s", sentence);
}

static void add_plugins_in(Plugins *plugins, const char *folder) {
  g_auto(GStrv) paths = lv_folder_list(folder, NULL);
  for (char **path = paths; path && *path; path++) {
    if (!g_str_has_suffix(*path, "." G_MODULE_SUFFIX))
      continue;
    g_autoptr(GError) error = NULL;
    const LvReader *reader = open_plugin(*path, &error);
    if (!reader)
      refuse(plugins, *path, error);
    else if (!g_ptr_array_find_with_equal_func(plugins->readers, reader, has_same_name, NULL))
      g_ptr_array_add(plugins->readers, (void *)reader);
  }
}

static void *load_plugins(void *data) {
  Plugins *plugins = data;
  *plugins = (Plugins){g_ptr_array_new(), g_string_new(NULL)};
  g_auto(GStrv) folders = g_strsplit(g_getenv("LOOMVIEW_READER_PATH") ?: "", ":", -1);
  /* An empty entry must not mean the working folder, which may be a trace's. */
  for (char **folder = folders; *folder; folder++)
    if (**folder)
      add_plugins_in(plugins, *folder);
  g_autofree char *library_folder = lv_plugins_dup_library_folder();
  g_autofree char *installed = g_build_filename(library_folder, "readers", NULL);
  add_plugins_in(plugins, installed);
  g_ptr_array_add(plugins->readers, NULL);
  return plugins;
}

static const Plugins *get_plugins(void) {
  static Plugins plugins;
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, load_plugins, &plugins);
}

const LvReader *const *lv_plugins_readers(void) {
  return (const LvReader *const *)get_plugins()->readers->pdata;
}

const char *lv_plugins_refusals(void) {
  return get_plugins()->refusals->str;
}

size_t lv_unpacked_name_length(const char *name) {
  static const char *const endings[] = {".gz", ".xz", ".zst", ".bz2"};
  const char *dot = strrchr(name, '.');
  for (size_t i = 0; dot && i < G_N_ELEMENTS(endings); i++)
    if (g_ascii_strcasecmp(dot, endings[i]) == 0)
      return (size_t)(dot - name);
  return strlen(name);
}

bool lv_file_name_matches(const char *glob, const char *name) {
  g_autofree char *lower = g_ascii_strdown(name, (gssize)lv_unpacked_name_length(name));
  g_autofree char *lower_glob = g_ascii_strdown(glob, -1);
  return g_pattern_match_simple(lower_glob, lower);
}

bool lv_reader_knows_name(const LvReader *reader, const char *name) {
  for (const char *const *pattern = reader->patterns; *pattern; pattern++)
    if (lv_file_name_matches(*pattern, name))
      return true;
  return false;
}
