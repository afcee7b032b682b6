#pragma once

#include <glib/gstdio.h>

static inline void remove_own_folder(void *folder) {
  g_assert_cmpint(g_chdir("/"), ==, 0);
  char *command[] = {(char *)"rm", (char *)"-rf", folder, NULL};
  g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
  g_free(folder);
}

/* Makes the working folder a new one, which lasts as long as the test case.
 * G_TEST_OPTION_ISOLATE_DIRS would do, but it leaks where no suppression can name it. */
static inline void enter_own_folder(void) {
  char *folder = g_dir_make_tmp("loomview-test-XXXXXX", NULL);
  g_assert_nonnull(folder);
  g_assert_cmpint(g_chdir(folder), ==, 0);
  g_test_queue_destroy(remove_own_folder, folder);
}
