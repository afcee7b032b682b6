#include "communicators.h"

OtfLocation **otf_group_locations(OtfDefinitions *definitions, OtfGroup *group) {
  const bool has_ranks = group->type == OTF2_GROUP_TYPE_COMM_GROUP;
  if (group->locations || !(has_ranks || group->type == OTF2_GROUP_TYPE_COMM_LOCATIONS ||
                            group->type == OTF2_GROUP_TYPE_LOCATIONS))
    return group->locations;
  const OtfGroup *list = group->list = group->list ?: definitions->lists[group->paradigm];
  group->locations = g_new0(OtfLocation *, (size_t)group->n_members + 1);
  g_ptr_array_add(definitions->arrays, group->locations);
  for (uint32_t i = 0; i < group->n_members; i++) {
    const uint64_t member = group->members[i];
    if (!has_ranks)
      group->locations[i] = otf_table_get(&definitions->locations, member);
    else if (list && member < list->n_members)
      group->locations[i] = otf_table_get(&definitions->locations, list->members[member]);
  }
  return group->locations;
}

static OtfProcess *find_process(OtfDefinitions *definitions, OTF2_LocationGroupRef id) {
  const OtfProcess undefined = {
      .id = id, .name = OTF2_UNDEFINED_STRING, .node = OTF2_UNDEFINED_SYSTEM_TREE_NODE};
  return otf_table_get(&definitions->processes, id)
             ?: otf_table_add(&definitions->processes, id, &undefined, sizeof undefined);
}

static void assign_processes(OtfDefinitions *definitions) {
  for (size_t i = 0; i < definitions->locations.n_items; i++) {
    OtfLocation *location = definitions->locations.items[i];
    location->process = find_process(definitions, location->group);
    location->process->n_callers += location->type != OTF2_LOCATION_TYPE_METRIC;
  }
  for (size_t i = 0; i < definitions->processes.n_items; i++) {
    OtfProcess *process = definitions->processes.items[i];
    OtfProcess *creator = otf_table_get(&definitions->processes, process->creator);
    const bool is_owned = process->is_accelerator && creator && !creator->is_accelerator;
    process->owner = is_owned ? creator : process;
    process->owner->n_owned += process->n_callers;
  }
}

void otf_assign_ranks(OtfDefinitions *definitions) {
  assign_processes(definitions);
  OtfGroup *world = definitions->lists[OTF2_PARADIGM_MPI];
  for (uint32_t rank = 0; world && rank < world->n_members; rank++) {
    OtfLocation *location = otf_group_locations(definitions, world)[rank];
    if (location) {
      location->rank = rank;
      location->process->owner->first_rank = location->process->owner->first_rank ?: location;
    }
  }
  for (size_t i = 0; i < definitions->locations.n_items; i++) {
    OtfLocation *location = definitions->locations.items[i];
    OtfLocation *first_rank = location->process->owner->first_rank;
    location->rank_holder = location->rank == LV_NONE && first_rank ? first_rank : location;
  }
}

static bool is_self(const OtfComm *comm) {
  return comm->sides[0] && comm->sides[0]->type == OTF2_GROUP_TYPE_COMM_SELF;
}

static bool is_team(const OtfComm *comm) {
  return comm->sides[0] && (comm->sides[0]->paradigm == OTF2_PARADIGM_OPENMP ||
                            comm->sides[0]->paradigm == OTF2_PARADIGM_PTHREAD);
}

static uint32_t size_of(const OtfComm *comm) {
  return comm->sides[0] ? comm->sides[0]->n_members : 0;
}

static LvId name_of(const OtfDefinitions *definitions, const OtfComm *comm) {
  return otf_string(definitions, comm->name)
             ?: otf_format(definitions->builder, "%s %u", is_team(comm) ? "Team" : "Communicator",
                           comm->id);
}

/* One with a dangling member gets no group: its ranks would be wrong. */
static void define_group(OtfDefinitions *definitions, OtfComm *comm) {
  g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(LvId));
  bool is_complete = true;
  comm->first_side = comm->is_inter ? g_hash_table_new(NULL, NULL) : NULL;
  for (int i = 0; i <= comm->is_inter; i++) {
    OtfGroup *side = comm->sides[i] =
        comm->sides[i] ?: otf_table_get(&definitions->groups, comm->group_ids[i]);
    OtfLocation **locations = side ? otf_group_locations(definitions, side) : NULL;
    if (locations && side->list)
      otf_group_locations(definitions, side->list);
    is_complete &= locations != NULL;
    for (uint32_t rank = 0; locations && rank < side->n_members; rank++) {
      is_complete &= locations[rank] != NULL;
      if (locations[rank])
        g_array_append_val(members, locations[rank]->container);
      if (locations[rank] && comm->is_inter && i == 0)
        g_hash_table_add(comm->first_side, locations[rank]->rank_holder);
    }
  }
  comm->group = is_complete && members->len > 0
                    ? lv_builder_add_group(definitions->builder, name_of(definitions, comm),
                                           (const LvId *)members->data, members->len)
                    : LV_NONE;
}

/* EZTrace gives the ids of MPI's communicators also to teams and to stand-ins for files. */
void otf_define_communicators(OtfDefinitions *definitions, GCancellable *cancellable) {
  for (size_t i = 0; i < definitions->comms.n_items && !g_cancellable_is_cancelled(cancellable);
       i++) {
    OtfComm *comm = definitions->comms.items[i];
    define_group(definitions, comm);
    OtfSlot *slot = otf_table_slot(&definitions->comms, comm->id);
    if (is_team(comm))
      otf_table_add(&definitions->teams, comm->id, comm, sizeof *comm);
    else if (is_team(slot->item) || size_of(comm) >= size_of(slot->item))
      slot->item = comm;
  }
}

OtfLocation *otf_comm_peer(const OtfComm *comm, OtfLocation *caller, uint32_t rank) {
  if (!comm)
    return NULL;
  const OtfGroup *side =
      comm->sides[comm->is_inter && g_hash_table_contains(comm->first_side, caller->rank_holder)];
  if (side && side->type == OTF2_GROUP_TYPE_COMM_SELF)
    return rank == 0 ? caller : NULL;
  if (side && side->has_global_ranks && side->type == OTF2_GROUP_TYPE_COMM_GROUP)
    side = side->list;
  return side && side->locations && rank < side->n_members ? side->locations[rank] : NULL;
}

OtfLocation *otf_comm_member(const OtfComm *comm, OtfLocation *caller) {
  const bool is_mpi = comm && comm->sides[0] && comm->sides[0]->paradigm == OTF2_PARADIGM_MPI;
  return is_mpi && !is_self(comm) ? caller->rank_holder : caller;
}

LvId otf_comm_group(const OtfDefinitions *definitions, const OtfComm *comm, OtfLocation *caller) {
  if (!comm || !is_self(comm))
    return comm ? comm->group : LV_NONE;
  if (caller->self_group == LV_NONE)
    caller->self_group = lv_builder_add_group(definitions->builder, name_of(definitions, comm),
                                              &caller->container, 1);
  return caller->self_group;
}

LvId otf_team_group(const OtfDefinitions *definitions, OTF2_CommRef id) {
  const OtfComm *team =
      otf_table_get(&definitions->teams, id) ?: otf_table_get(&definitions->comms, id);
  return team ? team->group : LV_NONE;
}
