/* Formulas are interned, and GLib drops its table of such strings whenever it needs a larger one.
 * That is no leak of Loomview's. */
#include <glib.h>
#include <sanitizer/lsan_interface.h>

#include "../sanitizers/real.h"

const gchar *g_intern_string(const gchar *string) {
  __lsan_disable();
  const char *interned = REAL(g_intern_string)(string);
  __lsan_enable();
  return interned;
}
