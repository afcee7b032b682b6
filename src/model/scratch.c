#include "scratch.h"

#include <sys/mman.h>

#define HUGE_PAGE ((uintptr_t)2 << 20)

/* These arrays are large and read all over, so small pages cost many faults and TLB misses. */
static void ask_for_huge_pages(char *array, uint64_t size) {
  const uintptr_t lead = -(uintptr_t)array % HUGE_PAGE;
  if (size >= lead + HUGE_PAGE)
    madvise(array + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *lv_scratch_alloc(uint64_t size) {
  char *array = g_malloc0(MAX(size, 1));
  ask_for_huge_pages(array, size);
  return array;
}

void lv_scratch_free(const void *array) {
  g_free((void *)array);
}
