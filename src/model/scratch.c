#include "scratch.h"

void *lv_scratch_alloc(uint64_t size) {
  return g_malloc0(MAX(size, 1));
}

void lv_scratch_free(const void *array) {
  g_free((void *)array);
}
