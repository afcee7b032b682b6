#include "cli/commands.h"

bool lv_index_command(LvInvocation *invocation, GError **error) {
  return lv_invocation_parse(invocation, 0, NULL, error) && lv_invocation_index(invocation, error);
}
