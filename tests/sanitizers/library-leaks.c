/* Excuses the leaks of GLib and GTK themselves. leaks.supp cannot name them: a quick stack ends in
 * g_malloc, and complete ones make the window five times as slow. */
#include <glib.h>
#include <sanitizer/lsan_interface.h>
#include <stdbool.h>
#include <stdint.h>

#include "real.h"

/* These are absent in a program without the sanitizer, or without GTK. */
#pragma weak __lsan_ignore_object
__attribute__((weak)) void gtk_widget_register_window(void *widget, void *window);

void __sanitizer_malloc_hook(const void *block, size_t size);

static bool has_started;

/* A preloaded module is the last to be set up. */
__attribute__((constructor)) static void start(void) {
  has_started = true;
}

/* GLib drops its first table of quarks, which it makes before main, when it needs a larger one. */
void __sanitizer_malloc_hook(const void *block, size_t size) {
  if (!has_started)
    __lsan_ignore_object(block);
}

static bool is_within(const void *address, const void *function) {
  Dl_info symbol;
  return function && (uintptr_t)address - (uintptr_t)function < 4096 && dladdr(address, &symbol) &&
         symbol.dli_saddr == function;
}

/* A GtkWindow registers a GdkWindow for each popover, and does not undo that when it ends. */
GList *g_list_prepend(GList *list, gpointer data) {
  GList *link = REAL(g_list_prepend)(list, data);
  if (__lsan_ignore_object && is_within(__builtin_return_address(0), gtk_widget_register_window))
    __lsan_ignore_object(link);
  return link;
}
