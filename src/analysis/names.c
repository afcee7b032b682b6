#include "analysis/names.h"

#include <fnmatch.h>
#include <glib.h>
#include <stdlib.h>

/* From the C++ ABI, whose header C cannot include. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

static bool breaks_or_reorders(gunichar c) {
  return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *lv_name_dup_printable(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *shown = g_string_sized_new(strlen(valid));
  for (const char *next = valid; *next != '\0'; next = g_utf8_next_char(next)) {
    const gunichar c = g_utf8_get_char(next);
    if (g_unichar_iscntrl(c))
      g_string_append_printf(shown, "\\x%02x", c);
    else if (breaks_or_reorders(c))
      g_string_append_printf(shown, "\\u%04x", c);
    else
      g_string_append_unichar(shown, c);
  }
  return g_string_free(shown, FALSE);
}

/* gfortran spells a module's procedure "__module_MOD_name", and Intel Fortran "module_mp_name_". */
static char *demangle_fortran(const char *name) {
  const char *end = name + strlen(name);
  const char *mark = strstr(name, "_MOD_");
  if (mark != NULL && g_str_has_prefix(name, "__") && mark > name + 2 && mark + 5 < end)
    return g_strdup_printf("%.*s::%s", (int)(mark - name - 2), name + 2, mark + 5);
  mark = strstr(name, "_mp_");
  if (mark != NULL && g_ascii_islower(name[0]) && mark + 5 < end && end[-1] == '_')
    return g_strdup_printf("%.*s::%.*s", (int)(mark - name), name, (int)(end - mark - 5), mark + 4);
  return NULL;
}

char *lv_name_dup_display(const char *name) {
  /* Without the prefix, the demangler would take a state called "i" for the type int. */
  g_autofree char *demangled = g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL)
                                                            : demangle_fortran(name);
  return lv_name_dup_printable(demangled != NULL ? demangled : name);
}

bool lv_name_matches(const char *name, const char *glob) {
  return g_str_equal(name, glob) || fnmatch(glob, name, FNM_NOESCAPE) == 0;
}
