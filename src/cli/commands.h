/* Each command parses its invocation, opens the trace and writes to standard output. The caller
 * checks that the output arrived. */
#pragma once

#include "cli/invocation.h"

bool lv_info_command(LvInvocation *invocation, GError **error);
bool lv_dump_command(LvInvocation *invocation, GError **error);
bool lv_index_command(LvInvocation *invocation, GError **error);
bool lv_filter_command(LvInvocation *invocation, GError **error);

/* In the module that lv_load_render_command loads. */
bool lv_render_command(LvInvocation *invocation, GError **error);

/* Cairo and Pango would add to the start-up time and memory of every command, so only this
 * one loads them. */
bool lv_load_render_command(LvInvocation *invocation, GError **error);

/* Runs the registered analysis that has the command's name. */
bool lv_analysis_command(LvInvocation *invocation, GError **error);
