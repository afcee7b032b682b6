/* For a preloaded function that stands in front of GLib's. */
#pragma once

#include <dlfcn.h>
#include <glib.h>

/* RTLD_NEXT would miss a GLib that Python has loaded for one module alone. */
static inline void *find_in_glib(void *_Atomic *kept, const char *name) {
  const char *const libraries[] = {"libglib-2.0.so.0", "libgobject-2.0.so.0", "libgio-2.0.so.0"};
  for (size_t i = 0; i < G_N_ELEMENTS(libraries) && !*kept; i++)
    *kept = dlsym(dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD), name);
  return *kept;
}

/* GLib's function. */
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static void *_Atomic kept;                                                                     \
    (__typeof__(&(name)))find_in_glib(&kept, #name);                                               \
  })
