#include "analysis/language.h"
#include "model/scratch-room.h"
#include "ui/application.h"

int main(int argc, char **argv) {
  /* Nothing here uses OpenGL, and GDK would load its driver just to choose a visual. */
  g_setenv("GDK_GL", "disable", FALSE);
  lv_language_init();
  lv_scratch_allow_overdraft();
  g_autoptr(LvApplication) application = lv_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
