#include "analysis/demangler.h"

#include <glib.h>
#include <setjmp.h>

/* A symbol refers to its own parts, so that a few hundred bytes can stand for terabytes. */
#define LONGEST_DEMANGLED 100000

/* From GCC's C++ runtime, whose header C cannot include. Unlike __cxa_demangle it allocates
 * nothing, so `take` may jump out of it. */
int __gcclibcxx_demangle_callback(const char *symbol,
                                  void (*take)(const char *piece, size_t length, void *data),
                                  void *data);

typedef struct {
  GString *text;
  jmp_buf give_up;
} Output;

static void take_piece(const char *piece, size_t length, void *data) {
  Output *output = data;
  if (g_string_append_len(output->text, piece, (gssize)length)->len > LONGEST_DEMANGLED)
    longjmp(output->give_up, 1);
}

static char *demangle_cxx(const char *name) {
  Output output = {.text = g_string_new(NULL)};
  if (setjmp(output.give_up) != 0)
    return g_string_free(output.text, TRUE);
  return g_string_free(output.text, __gcclibcxx_demangle_callback(name, take_piece, &output) != 0);
}

/* gfortran spells a module's procedure "__module_MOD_name", and Intel Fortran "module_mp_name_". */
static char *demangle_fortran(const char *name) {
  const char *end = name + strlen(name);
  const char *mark = name[0] == '_' && name[1] == '_' ? strstr(name, "_MOD_") : NULL;
  if (mark != NULL && mark > name + 2 && mark + 5 < end)
    return g_strdup_printf("%.*s::%s", (int)(mark - name - 2), name + 2, mark + 5);
  mark = g_ascii_islower(name[0]) && end[-1] == '_' ? strstr(name, "_mp_") : NULL;
  if (mark != NULL && mark + 5 < end)
    return g_strdup_printf("%.*s::%.*s", (int)(mark - name), name, (int)(end - mark - 5), mark + 4);
  return NULL;
}

char *lv_demangle(const char *name) {
  /* Without the prefix, the demangler would take a state called "i" for the type int. */
  return name[0] == '_' && name[1] == 'Z' ? demangle_cxx(name) : demangle_fortran(name);
}
