#include "workroom.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "readers/load.h"

static char *folder;

static void remove_folder(void) {
  char *command[] = {(char *)"rm", (char *)"-rf", folder, NULL};
  g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
}

const char *workroom_path(const char *name) {
  if (folder == NULL) {
    folder = g_dir_make_tmp("loomview-fuzz-XXXXXX", NULL);
    g_assert_nonnull(folder);
    atexit(remove_folder);
  }
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return g_intern_string(path);
}

const char *workroom_write(const char *name, GBytes *content) {
  const char *path = workroom_path(name);
  gsize size = 0;
  const char *bytes = g_bytes_get_data(content, &size);
  g_unlink(path);
  g_assert_true(g_file_set_contents_full(path, bytes ? bytes : "", (gssize)size,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

const char *workroom_copy_case(const char *name, const char *case_path) {
  g_autoptr(GFile) file = g_file_new_build_filename(CASES_FOLDER, case_path, NULL);
  g_autoptr(GBytes) content = g_file_load_bytes(file, NULL, NULL, NULL);
  g_assert_nonnull(content);
  return workroom_write(name, content);
}

LvTrace *workroom_load(const char *path) {
  g_autoptr(GError) error = NULL;
  LvTrace *trace = lv_load_trace(path, NULL, &error);
  g_assert_true(trace != NULL || (error != NULL && g_utf8_validate(error->message, -1, NULL)));
  return trace;
}
