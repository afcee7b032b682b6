/* How each event type is meant. A trace does not say, so the user's choices come first, then the
 * numbers that Extrae uses, and then what the .pcf suggests. */
#pragma once

#include "model/definitions.h"
#include "pcf.h"

typedef enum {
  PRV_HARDWARE, /* a counter that is read together with others */
  PRV_CALL,     /* enters or, with 0, leaves a call of the Region stack */
  PRV_DETAIL,   /* a number about the call that is open */
  PRV_SOURCE,   /* the source line of the call whose type is PRV_SOURCE_OFFSET less */
  PRV_NOTE,     /* a caller or a place, which becomes an attribute */
  PRV_STACK,    /* as a call, on a track of its own */
  PRV_STATE,    /* holds until the next value; 0 is none */
  PRV_POINT,
  PRV_NUMBER, /* a counter with times of its own */
  PRV_IGNORED,
} PrvMeaning;

#define PRV_SOURCE_OFFSET 100

/* What a call is, beyond a state. */
typedef enum {
  PRV_FUNCTION, /* the only kind, with PRV_OUTLINED and PRV_FORK, that nests in itself */
  PRV_OUTLINED, /* a thread's share of a parallel region */
  PRV_FORK,
  PRV_RUNTIME,
  PRV_FRAME, /* the tracer's own marks, which make no call stack worth showing */
  PRV_LOCK,
  PRV_JOIN,
  PRV_MPI,
  PRV_COLLECTIVE,
  PRV_MPI_IO,
  PRV_POSIX_IO,
} PrvRole;

typedef enum {
  PRV_SENT,
  PRV_RECEIVED,
  PRV_IS_ROOT,
  PRV_COMMUNICATOR,
  PRV_BYTES,
  PRV_DESCRIPTOR,
  PRV_FILE,
  PRV_N_DETAILS,
} PrvDetail;

/* The `open_bit`s of the five types of MPI calls. */
#define PRV_MPI_BITS 0x1fU

#define PRV_APPLICATION_TYPE 40000001
#define PRV_FILE_NAME_TYPE 40000059

typedef struct {
  PrvMeaning meaning;
  PrvRole role;        /* calls, and details: whose they are */
  LvCategory category; /* calls */
  const char *name;    /* calls: for all their values; otherwise where the .pcf has none */
  PrvDetail detail;
  LvCounterMode mode;
} PrvRule;

#define PRV_N_SMALL_VALUES 256

typedef struct {
  PrvRule rule;
  uint64_t number;
  const PrvPcfType *labels; /* may be NULL */
  bool is_guessed;          /* neither the user nor Extrae's numbers gave the meaning */
  uint64_t open_bit;        /* calls that do not nest in themselves: different for each type */

  /* Only the thread that applies records uses the rest. */
  LvId id;        /* LV_NONE until it is defined */
  uint32_t index; /* hardware counters: from 0, in order of definition */
  LvType definition;
  uint32_t n_unlabelled;
  LvId *small_values; /* each id plus 1, or 0; NULL before the first */
  GHashTable *values; /* the same, for the others */
} PrvEventType;

typedef struct PrvEventTypes PrvEventTypes;

/* Parses "TYPE=MEANING,…", which may be NULL, into a table of PrvRule by type. */
GHashTable *prv_choices_parse(const char *text, GError **error);

/* Makes a type a plain number. */
void prv_choices_add_level(GHashTable *choices, uint64_t type);

/* Both arguments must outlive it. */
PrvEventTypes *prv_event_types_new(const PrvPcf *pcf, GHashTable *choices);
void prv_event_types_free(PrvEventTypes *types);

/* Any thread may call it. It takes a lock. */
PrvEventType *prv_event_types_get(PrvEventTypes *types, uint64_t number);

/* For the values of states, which are no events. */
void prv_event_type_clear(PrvEventType *type);
