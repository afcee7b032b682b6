#include "analysis/language.h"
#include "analysis/names.h"
#include "model/last-words.h"
#include "model/scratch-room.h"
#include "ui/application.h"

int main(int argc, char **argv) {
  /* Nothing here uses OpenGL, and GDK would load its driver just to choose a visual. */
  g_setenv("GDK_GL", "disable", FALSE);
  lv_language_init();
  lv_last_words_init("loomview", lv_name_dup_printable);
  lv_scratch_allow_overdraft();
  g_autoptr(LvApplication) application = lv_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
