/* An archive's global definitions. Each holds what the file says, with references as they are
 * there, and below that what it has become in the model. */
#pragma once

#include "archive.h"
#include "chunks.h"
#include "model/scratch.h"
#include "table.h"

typedef struct OtfProcess OtfProcess;
typedef struct OtfLocation OtfLocation;

typedef struct {
  OTF2_StringRef name;
  OTF2_StringRef class_name;
  OTF2_SystemTreeNodeRef parent;

  LvId container; /* LV_ROOT until it has one */
  bool is_visited;
} OtfNode;

/* A location group: a process, or an accelerator's context. */
struct OtfProcess {
  OTF2_LocationGroupRef id;
  OTF2_StringRef name;
  bool is_accelerator;
  OTF2_SystemTreeNodeRef node;
  OTF2_LocationGroupRef creator;

  OtfProcess *owner;       /* the creator, or itself */
  OtfLocation *first_rank; /* its first location that MPI lists, or NULL */
  uint32_t n_callers;      /* its own locations that have a call stack */
  uint32_t n_owned;        /* the same, with those of the contexts that it created */
  LvId container;
};

/* The tracks that a location may have, besides counters. */
typedef enum {
  OTF_TRACK_REGION,
  OTF_TRACK_COLLECTIVE,
  OTF_TRACK_TEAM,
  OTF_TRACK_FORK,
  OTF_TRACK_IO,
  OTF_TRACK_EVENT,
  OTF_TRACK_THREAD_CREATE,
  OTF_TRACK_THREAD_BEGIN,
  OTF_TRACK_THREAD_END,
  OTF_TRACK_THREAD_WAIT,
  OTF_TRACK_TASK_CREATE,
  OTF_TRACK_TASK_SWITCH,
  OTF_TRACK_TASK_COMPLETE,
  OTF_TRACK_LOCK_ACQUIRE,
  OTF_TRACK_LOCK_RELEASE,
  OTF_N_TRACKS,
} OtfTrack;

struct OtfLocation {
  OTF2_LocationRef id;
  OTF2_StringRef name;
  OTF2_LocationType type;
  OTF2_LocationGroupRef group;

  OtfProcess *process;
  uint32_t rank;            /* in MPI's list of locations, or LV_NONE */
  OtfLocation *rank_holder; /* the listed location that it makes MPI calls for; else itself */
  LvId container;
  LvId file;       /* the name of its event file */
  LvId self_group; /* made when first needed, or LV_NONE */
  LvTrackWriter *tracks[OTF_N_TRACKS];
  bool has_events;
  bool has_definitions;
  OtfFileState definitions_state;

  /* What only the whole process can settle. */
  LvScratchList loose_requests;
  LvScratchList loose_collectives;
  LvScratchList handovers;
  LvScratchList task_runs;    /* of OtfTaskRun */
  LvScratchList task_regions; /* of OTF2_RegionRef, for the runs' calls */
};

typedef struct {
  OTF2_RegionRef id;
  OTF2_StringRef name;
  OTF2_StringRef canonical_name;
  OTF2_RegionRole role;
  OTF2_Paradigm paradigm;
  OTF2_StringRef file;
  uint32_t line;

  LvId value;
  LvCategory category;
} OtfRegion;

typedef struct OtfGroup {
  OTF2_StringRef name;
  OTF2_GroupType type;
  OTF2_Paradigm paradigm;
  bool has_global_ranks;
  uint32_t n_members;
  const uint64_t *members;

  struct OtfGroup *list;   /* the COMM_LOCATIONS group that `members` index */
  OtfLocation **locations; /* by member, NULL where dangling; or NULL until needed */
} OtfGroup;

typedef struct {
  OTF2_CommRef id;
  OTF2_StringRef name;
  OTF2_GroupRef group_ids[2]; /* the second is an intercommunicator's */
  bool is_inter;

  OtfGroup *sides[2];     /* NULL where dangling */
  GHashTable *first_side; /* of an intercommunicator: the rank holders in it */
  LvId group;
} OtfComm;

typedef struct {
  OTF2_StringRef name;
  OTF2_CommRef comm;
} OtfWindow;

typedef struct {
  OTF2_StringRef name;
  OTF2_MetricMode mode;
  OTF2_Type value_type;
  double scale;
  OTF2_StringRef unit;

  LvId type;
} OtfMetricMember;

/* A class, or an instance of one. */
typedef struct {
  bool is_instance;
  uint8_t n_members;
  const OTF2_MetricMemberRef *members;
  OTF2_MetricRef class_id;
  OTF2_LocationRef recorder;
  OTF2_MetricScope scope_kind;
  uint64_t scope;

  struct OtfMeter *meter; /* an instance's tracks */
} OtfMetric;

typedef struct {
  OTF2_RegionRef region;
  OTF2_CallingContextRef parent;
  uint32_t depth; /* from 1; 0 if its parents form a circle */
} OtfContext;

typedef struct {
  OTF2_StringRef file;
  uint32_t line;
} OtfSourceLine;

typedef struct {
  OTF2_StringRef name;
  OTF2_IoFileRef file;
  OTF2_IoHandleRef parent;
} OtfHandle;

typedef struct {
  LvBuilder *builder;
  uint64_t ticks_per_second; /* 0 where the archive has no clock */
  uint64_t time_zero;
  uint64_t n_unknown;
  bool has_untied_tasks;

  OtfTable strings; /* of LvId */
  OtfTable nodes;
  OtfTable processes;
  OtfTable locations;
  OtfTable regions;
  OtfTable groups; /* an id leads to its latest group */
  OtfTable comms;  /* an id leads to a communicator rather than to a team */
  OtfTable teams;  /* of OtfComm; copies of those among threads */
  OtfTable windows;
  OtfTable metric_members;
  OtfTable metrics;
  OtfTable contexts;
  OtfTable source_lines;
  OtfTable handles;
  OtfTable files; /* of OTF2_StringRef, as are the next two */
  OtfTable attributes;
  OtfTable parameters;
  OtfGroup *lists[UINT8_MAX + 1]; /* each paradigm's latest COMM_LOCATIONS group */
  GPtrArray *arrays;              /* owns the members of all above */
} OtfDefinitions;

/* Clear `definitions` even if it fails. */
bool otf_definitions_read(OtfDefinitions *definitions, const OtfArchive *archive,
                          LvBuilder *builder, GError **error);
void otf_definitions_clear(OtfDefinitions *definitions);

/* The model's string; empty for a dangling reference. */
LvId otf_string(const OtfDefinitions *definitions, OTF2_StringRef id);

/* The same for an item of a table of OTF2_StringRef. */
LvId otf_name_in(const OtfDefinitions *definitions, const OtfTable *table, uint64_t id);

LvId otf_format(LvBuilder *builder, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The name of a handle's file, or else its own. */
LvId otf_file_of_handle(const OtfDefinitions *definitions, OTF2_IoHandleRef id);
