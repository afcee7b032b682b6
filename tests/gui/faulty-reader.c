/* A reader that gets half way and then, as its file says, hangs or aborts. */
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "readers/reader.h"

static bool probe(const char *head, size_t length) {
  return g_str_has_prefix(head, "faulty:");
}

static bool load(const LvLoad *job, GError **error) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents(job->path, &text, NULL, error))
    return false;
  lv_load_progress(job, 0.5);
  if (g_str_has_prefix(text, "faulty:abort")) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    abort();
  }
  for (;;)
    pause();
}

const LvReader lv_reader = {
    .abi_version = LV_READER_ABI_VERSION,
    .name = "faulty",
    .title = "Faulty",
    .patterns = (const char *const[]){"*.faulty", NULL},
    .probe = probe,
    .load = load,
};
