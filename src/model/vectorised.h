#pragma once

/* Compiles a function for newer processors too; the loader picks. It does so before
 * ThreadSanitizer is ready, which would crash. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define LV_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define LV_VECTORISED
#endif
