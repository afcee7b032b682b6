#include <glib/gi18n.h>

#include "cli/commands.h"
#include "readers/plugins.h"

bool lv_load_render_command(LvInvocation *invocation, GError **error) {
  g_autofree char *folder = lv_plugins_dup_library_folder();
  g_autofree char *path = g_build_filename(folder, "cli", "render." G_MODULE_SUFFIX, NULL);
  GModule *module = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  bool (*run)(LvInvocation *, GError **) = NULL;
  if (module != NULL && g_module_symbol(module, "lv_render_command", (gpointer *)&run))
    return run(invocation, error);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("The renderer cannot be loaded: %s"),
              g_module_error());
  return false;
}
