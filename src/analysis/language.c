#include "analysis/language.h"

#include <glib/gi18n.h>
#include <locale.h>

#include "config.h"

void lv_language_init(void) {
  setlocale(LC_ALL, "");
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  const char *uninstalled = g_getenv("LOOMVIEW_LOCALEDIR");
  if (uninstalled != NULL) {
    bindtextdomain(GETTEXT_PACKAGE, uninstalled);
  } else if (program != NULL) {
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *translations = g_canonicalize_filename(LV_BIN_TO_LOCALEDIR, folder);
    bindtextdomain(GETTEXT_PACKAGE, translations);
  }
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}

void lv_language_use_english(void) {
  setlocale(LC_MESSAGES, "C");
  setlocale(LC_NUMERIC, "C");
}
