#include <glib/gi18n.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "readers/index-cache.h"

bool lv_index_command(LvInvocation *invocation, GError **error) {
  if (!lv_invocation_parse(invocation, 0, NULL, error) || !lv_invocation_index(invocation, error))
    return false;
  /* Like progress, this is for someone who watches; a batch job's log stays clean. */
  if (isatty(STDERR_FILENO)) {
    g_autofree char *cache = lv_index_cache_dup_folder();
    g_autofree char *place = g_filename_display_name(invocation->index_path ?: cache);
    lv_console_warn(_("The index is ready in “%s”."), place);
  }
  return true;
}
