/* For a preloaded function that stands in front of a library's. */
#pragma once

#include <dlfcn.h>

static inline void *find_next(void *_Atomic *kept, const char *name) {
  if (!*kept)
    *kept = dlsym(RTLD_NEXT, name);
  return *kept;
}

/* The library's function. */
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static void *_Atomic kept;                                                                     \
    (__typeof__(&(name)))find_next(&kept, #name);                                                  \
  })
