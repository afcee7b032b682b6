#include "plugins.h"

#include <dlfcn.h>
#include <glib/gi18n-lib.h>

#include "folder.h"

char *lv_plugins_dup_library_folder(void) {
  static const char within_library = 0;
  Dl_info library = {0};
  dladdr(&within_library, &library);
  g_autofree char *path = g_canonicalize_filename(library.dli_fname, NULL);
  return g_path_get_dirname(path);
}

static const LvReader *open_plugin(const char *path, GError **error) {
  GModule *module = g_module_open_full(path, G_MODULE_BIND_LOCAL | G_MODULE_BIND_LAZY, error);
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

static void add_plugins_in(GPtrArray *readers, const char *folder) {
  g_auto(GStrv) paths = lv_folder_list(folder, NULL);
  for (char **path = paths; path && *path; path++) {
    if (!g_str_has_suffix(*path, "." G_MODULE_SUFFIX))
      continue;
    g_autoptr(GError) error = NULL;
    const LvReader *reader = open_plugin(*path, &error);
    if (!reader)
      g_printerr(_("The reader plugin “%s” is not used: %s.\n"), *path, error->message);
    else if (!g_ptr_array_find_with_equal_func(readers, reader, has_same_name, NULL))
      g_ptr_array_add(readers, (void *)reader);
  }
}

static void *load_plugins(void *data) {
  GPtrArray *readers = g_ptr_array_new();
  g_auto(GStrv) folders = g_strsplit(g_getenv("LOOMVIEW_READER_PATH") ?: "", ":", -1);
  /* An empty entry must not mean the working folder, which may be a trace's. */
  for (char **folder = folders; *folder; folder++)
    if (**folder)
      add_plugins_in(readers, *folder);
  g_autofree char *library_folder = lv_plugins_dup_library_folder();
  g_autofree char *installed = g_build_filename(library_folder, "readers", NULL);
  add_plugins_in(readers, installed);
  g_ptr_array_add(readers, NULL);
  return g_ptr_array_free(readers, FALSE);
}

const LvReader *const *lv_plugins_readers(void) {
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, load_plugins, NULL);
}
