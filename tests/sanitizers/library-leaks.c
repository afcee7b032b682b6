/* Excuses the leaks of GLib and GTK themselves. leaks.supp cannot name them: a quick stack ends in
 * g_malloc, and complete ones make the window five times as slow. */
#include <gio/gio.h>
#include <sanitizer/lsan_interface.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "real.h"

/* These are absent in a program without the sanitizer, or without GTK. */
#pragma weak __lsan_ignore_object
#pragma weak __lsan_disable
#pragma weak __lsan_enable
#pragma weak g_content_type_get_mime_dirs
__attribute__((weak)) void gtk_widget_register_window(void);
__attribute__((weak)) void gtk_selection_data_set(void);
__attribute__((weak)) void gtk_font_chooser_get_language(void);

void __sanitizer_malloc_hook(const void *block, size_t size);

static bool has_started;

/* A preloaded module is the last to be set up. */
__attribute__((constructor)) static void start(void) {
  has_started = true;
  /* GIO drops its MIME tables if it first looks for their folders after reading them. */
  if (gtk_widget_register_window)
    g_content_type_get_mime_dirs();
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

static bool is_in_gtk(const void *address) {
  Dl_info symbol;
  return dladdr(address, &symbol) && strstr(symbol.dli_fname, "/libgtk-3.");
}

#define CALLER __builtin_return_address(0)
#define EXCUSE_IF(condition, block)                                                                \
  do                                                                                               \
    if (__lsan_ignore_object && (block) && (condition))                                            \
      __lsan_ignore_object(block);                                                                 \
  while (0)

/* A GtkWindow registers a GdkWindow for each popover, and does not undo that when it ends. */
GList *g_list_prepend(GList *list, gpointer data) {
  GList *link = REAL(g_list_prepend)(list, data);
  EXCUSE_IF(is_within(CALLER, gtk_widget_register_window), link);
  return link;
}

/* GTK loses the empty selection data that a notebook sets when a tab is dragged out. */
gchar *(g_strdup)(const gchar *str) {
  char *copy = REAL(g_strdup)(str);
  EXCUSE_IF(is_within(CALLER, gtk_selection_data_set), copy);
  return copy;
}

/* A file chooser's entry loses some of the paths that it makes for completion. */
gchar *g_strconcat(const gchar *string1, ...) {
  if (!string1)
    return NULL;
  GString *joined = REAL(g_string_new)(string1);
  va_list parts;
  va_start(parts, string1);
  for (const char *part; (part = va_arg(parts, const char *));)
    REAL(g_string_insert_len)(joined, -1, part, -1);
  va_end(parts);
  char *text = REAL(g_string_free)(joined, FALSE);
  EXCUSE_IF(is_in_gtk(CALLER), text);
  return text;
}

/* A file chooser keeps the error when its listing of a folder is cancelled. */
GFileEnumerator *g_file_enumerate_children_finish(GFile *file, GAsyncResult *res, GError **error) {
  GFileEnumerator *files = REAL(g_file_enumerate_children_finish)(file, res, error);
  if (error)
    EXCUSE_IF(is_in_gtk(CALLER), *error);
  return files;
}

/* A font button does not free the language that it gets from its dialog. */
void g_object_get(gpointer object, const gchar *first_property_name, ...) {
  const bool is_excused = __lsan_disable && is_within(CALLER, gtk_font_chooser_get_language);
  va_list properties;
  va_start(properties, first_property_name);
  if (is_excused)
    __lsan_disable();
  REAL(g_object_get_valist)(object, first_property_name, properties);
  if (is_excused)
    __lsan_enable();
  va_end(properties);
}
