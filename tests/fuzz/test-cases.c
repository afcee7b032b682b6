/* Runs every file of cases/ through its target: the seeds, and each input that once was a fault. */
#include <gio/gio.h>

#include "readers/folder.h"
#include "target.h"

#define N_ROUNDS 12

typedef struct {
  const Target *target;
  GBytes *input;
} Case;

static void run_case(const void *data) {
  const Case *one = data;
  for (guint32 round = 0; round < N_ROUNDS; round++)
    target_run(one->target, one->input, round);
}

static void free_case(void *data) {
  g_bytes_unref(((Case *)data)->input);
  g_free(data);
}

static void add_cases(const Target *target) {
  g_autofree char *folder = g_build_filename(CASES_FOLDER, target->name, NULL);
  g_auto(GStrv) paths = lv_folder_list(folder, NULL);
  g_assert_true(paths != NULL && *paths != NULL);
  for (char **path = paths; *path != NULL; path++) {
    g_autoptr(GFile) file = g_file_new_for_path(*path);
    const Case one = {target, g_file_load_bytes(file, NULL, NULL, NULL)};
    g_test_add_data_func_full(*path + strlen(CASES_FOLDER), g_memdup2(&one, sizeof one), run_case,
                              free_case);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  targets_prepare();
  for (const Target *target = targets; target->name != NULL; target++)
    add_cases(target);
  return g_test_run();
}
