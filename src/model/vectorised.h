#pragma once

/* Compiles a function for newer processors too; the loader picks. */
#ifdef __x86_64__
#define LV_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define LV_VECTORISED
#endif
