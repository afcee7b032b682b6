/* Folds a list of containers into few groups of neighbours: whole branches of the tree where some
 * level has a useful number of them, and otherwise runs of siblings. Linear cost. */
#pragma once

#include "analysis/container-names.h"

typedef struct {
  uint32_t first; /* its members, as indices into the list */
  uint32_t last;
  LvId first_branch; /* the containers that hold them; equal unless it is a run */
  LvId last_branch;
} LvContainerGroup;

/* At most `most` LvContainerGroups, which is at least 2. `containers` are in the tree's order. */
GArray *lv_container_groups_fold(const LvTrace *trace, const LvId *containers, uint32_t n,
                                 uint32_t most);

/* For scripts: a path, or two with ".." between them. */
char *lv_container_group_dup_path(const LvTrace *trace, const LvContainerGroup *group);

/* As lv_container_dup_label, as in "node-0–31". */
char *lv_container_group_dup_label(const LvTrace *trace, const bool *shared,
                                   const LvContainerGroup *group);
