#include "guard.h"

#include <glib/gi18n-lib.h>

static const struct {
  uint32_t most;
  const char *what;
} LIMITS[LV_N_LIMITS] = {
    [LV_LIMIT_CONTAINERS] = {4000000, N_("containers")},
    [LV_LIMIT_CONTAINER_DEPTH] = {200000, N_("levels of containers")},
    [LV_LIMIT_STACK_DEPTH] = {1000000, N_("calls on one stack")},
    [LV_LIMIT_TYPES] = {1000000, N_("types")},
    [LV_LIMIT_GROUP_MEMBERS] = {100000000, N_("members of all its communicators and teams")},
    [LV_LIMIT_STACK_WALK] = {5000000, N_("steps through deep stacks for single records")},
    [LV_LIMIT_PATH_TEXT] = {256, N_("MB of names in one path")},
    /* An interner's hashes lead to 2^28 slots. */
    [LV_LIMIT_TABLE] = {200000000, N_("names, call paths or attribute lists")},
};

LvGuard *lv_guard_new(void) {
  LvGuard *guard = g_new(LvGuard, 1);
  *guard = (LvGuard){g_cancellable_new(), LV_N_LIMITS};
  return guard;
}

void lv_guard_free(LvGuard *guard) {
  g_object_unref(guard->stop);
  g_free(guard);
}

bool lv_guard_admits(LvGuard *guard, LvLimit limit, uint64_t count) {
  if (G_LIKELY(count <= LIMITS[limit].most))
    return true;
  int none = LV_N_LIMITS;
  if (atomic_compare_exchange_strong(&guard->passed, &none, limit))
    g_cancellable_cancel(guard->stop);
  return false;
}

bool lv_guard_check(const LvGuard *guard, const char *path, GError **error) {
  const LvLimit limit = guard->passed;
  if (limit == LV_N_LIMITS)
    return true;
  /* Translators: a number, and then words such as “containers”. */
  lv_refuse_file(error, path, _("It has more than the limit of %'u %s."), LIMITS[limit].most,
                 _(LIMITS[limit].what));
  return false;
}

void lv_refuse_file(GError **error, const char *path, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *reason = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *name = g_filename_display_name(path);
  /* Translators: the second is a sentence with the reason. */
  g_set_error(error, G_IO_ERROR, LV_ERROR_PAST_LIMIT, _("“%s” is refused. %s"), name, reason);
}
