/* What render does for runs on a common time axis. */
#pragma once

#include "cli/invocation.h"
#include "render/saving/saved-view.h"

/* Zero it first. */
typedef struct {
  /* As typed; NULL where absent. */
  char *align;
  GStrv offsets;

  /* After lv_render_stack_init. */
  LvComparedRun *runs;
  size_t n_runs;

  /*< private >*/
  GStrv names;
} LvRenderStack;

/* Checks the options for this many runs, before any is read. */
bool lv_render_stack_check(const LvRenderStack *stack, size_t n_runs, GError **error);

/* A timeline and a view for each open trace. `saved` may be NULL. */
void lv_render_stack_init(LvRenderStack *stack, const LvInvocation *invocation,
                          const LvSavedView *saved);

/* Compares the runs as `saved` says, and then as the options, --from and --to do. */
bool lv_render_stack_align(const LvRenderStack *stack, const LvInvocation *invocation,
                           const LvSavedView *saved, GError **error);

void lv_render_stack_clear(LvRenderStack *stack);
