/* For a preloaded function that stands in front of GLib's. */
#pragma once

#include <dlfcn.h>

/* RTLD_NEXT would miss a GLib that Python has loaded for one module alone. */
static inline void *find_in_glib(void *_Atomic *kept, const char *name) {
  if (!*kept)
    *kept = dlsym(dlopen("libglib-2.0.so.0", RTLD_LAZY | RTLD_NOLOAD), name);
  return *kept;
}

/* GLib's function. */
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static void *_Atomic kept;                                                                     \
    (__typeof__(&(name)))find_in_glib(&kept, #name);                                               \
  })
