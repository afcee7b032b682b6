/* Leads from ranks to locations. */
#pragma once

#include <gio/gio.h>

#include "definitions.h"

/* Gives locations their process and rank. It comes before the containers, which follow ranks. */
void otf_assign_ranks(OtfDefinitions *definitions);

/* Makes the model's groups, once the locations have containers. */
void otf_define_communicators(OtfDefinitions *definitions, GCancellable *cancellable);

/* A group's members, or NULL if it does not list locations. Not while events are read. */
OtfLocation **otf_group_locations(OtfDefinitions *definitions, OtfGroup *group);

/* The location that `caller` means by `rank`, or NULL. `comm` may be NULL. */
OtfLocation *otf_comm_peer(const OtfComm *comm, OtfLocation *caller, uint32_t rank);

/* The location that stands for `caller` among the members. */
OtfLocation *otf_comm_member(const OtfComm *comm, OtfLocation *caller);

/* The model's group, or LV_NONE. */
LvId otf_comm_group(const OtfDefinitions *definitions, const OtfComm *comm, OtfLocation *caller);

/* The model's group for a team's id, or LV_NONE. */
LvId otf_team_group(const OtfDefinitions *definitions, OTF2_CommRef id);
