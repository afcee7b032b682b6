#include "process.h"

bool lv_container_has_type(const LvTrace *trace, LvId container, const char *const *names) {
  const char *name = lv_type_name(trace, trace->containers[container].type);
  while (*names != NULL && g_ascii_strcasecmp(name, *names) != 0)
    names++;
  return *names != NULL;
}

LvId lv_container_process(const LvTrace *trace, LvId container) {
  static const char *const threads[] = {"Thread", NULL};
  static const char *const processes[] = {"Process", "Task", "Rank", "MPI", NULL};
  const LvId parent = trace->containers[container].parent;
  return parent != LV_NONE && lv_container_has_type(trace, container, threads) &&
                 lv_container_has_type(trace, parent, processes)
             ? parent
             : container;
}
