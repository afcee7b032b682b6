/* libFuzzer's way in: loomview-fuzz --target=NAME [libFuzzer's options] */
#include <stdint.h>
#include <stdlib.h>

#include "target.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const Target *target;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  for (target = targets; target->name != NULL; target++) {
    g_autofree char *option = g_strconcat("--target=", target->name, NULL);
    if (g_strv_contains((const char *const *)*argv, option)) {
      targets_prepare();
      return 0;
    }
  }
  g_printerr("Give --target=NAME, the name of a folder in %s.\n", CASES_FOLDER);
  exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  g_autoptr(GBytes) input = g_bytes_new_static(bytes, size);
  target_run(target, input, 0);
  return 0;
}
