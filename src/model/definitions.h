/* What a reader defines and a finished trace lists. All are plain data, free of pointers. A member
 * named after text (`name`, `unit`) is a string's id; equal ids mean equal text. */
#pragma once

#include "basics.h"
#include "category.h"

typedef enum {
  LV_KIND_CONTAINER,
  LV_KIND_STATE,
  LV_KIND_EVENT,
  LV_KIND_COUNTER,
  LV_KIND_LINK,
  LV_KIND_COLLECTIVE, /* MPI collectives and thread teams */
  LV_KIND_IO,
} LvKind;

typedef enum {
  LV_COUNTER_LEVEL,        /* holds until the next sample */
  LV_COUNTER_LEVEL_BEFORE, /* held since the previous sample */
  LV_COUNTER_TOTAL,        /* a running total */
  LV_COUNTER_DELTA,        /* the amount since the previous sample */
  LV_COUNTER_DELTA_AFTER,  /* the amount until the next sample */
} LvCounterMode;

typedef struct {
  LvKind kind;
  LvId name;
  LvId parent; /* the type of the containers that hold it, or LV_NONE */
  LvColor color;
  int32_t priority;    /* states: the highest on a container is its main track */
  bool has_numbers;    /* events: a record holds a number, not a value's id */
  LvNumberKind number; /* counters, and events with numbers */
  LvCounterMode mode;  /* counters */
  LvId unit;           /* counters */
  double scale;        /* counters: multiplies each sample; a reader's 0 means 1 */
} LvType;

/* A state's, event's or link's name. Two values may share a name. */
typedef struct {
  LvId type;
  LvId name;
  LvColor color;
  LvCategory category;
  LvId attributes; /* such as the source file and line */
} LvValue;

typedef enum {
  LV_ATTRIBUTE_DOUBLE = LV_NUMBER_DOUBLE,
  LV_ATTRIBUTE_SIGNED = LV_NUMBER_SIGNED,
  LV_ATTRIBUTE_UNSIGNED = LV_NUMBER_UNSIGNED,
  LV_ATTRIBUTE_TEXT, /* `value.natural` is a string's id */
} LvAttributeKind;

typedef struct {
  LvId name;
  LvAttributeKind kind;
  LvNumber value;
} LvAttribute;

/* Arrows of all classes are drawn; only messages enter message statistics. */
typedef enum {
  LV_LINK_MESSAGE,
  LV_LINK_RELATION, /* platform topology, task creation, migration */
  LV_LINK_TRANSFER, /* inferred, not recorded as a link: one-sided copies, hand-overs of locks */
  LV_N_LINK_CLASSES,
} LvLinkClass;

typedef struct {
  LvId container;
  LvMoment begun; /* the send started, or the receive was posted */
  LvMoment done;  /* the send, or the receive, completed */
  LvId attributes;
} LvLinkEnd;

/* Its arrow runs from `send.begun` to `receive.done`, which bad clocks may put earlier. */
typedef struct {
  LvLinkEnd send;
  LvLinkEnd receive;
  LvId value;   /* its label, and through that its type */
  LvId owner;   /* the container that the trace files it under */
  LvId group;   /* the communicator, or LV_NONE */
  int64_t size; /* bytes, or LV_UNKNOWN */
  int64_t tag;  /* or LV_UNKNOWN */
} LvLink;

/* Who has to wait for whom. */
typedef enum {
  LV_COLLECTIVE_OTHER, /* no known dependency, as in making a communicator */
  LV_COLLECTIVE_BARRIER,
  LV_COLLECTIVE_ALL_TO_ALL,
  LV_COLLECTIVE_ONE_TO_ALL,
  LV_COLLECTIVE_ALL_TO_ONE,
  LV_COLLECTIVE_SCAN,
  LV_COLLECTIVE_TEAM, /* a thread's time in a team */
  LV_COLLECTIVE_FORK, /* from a team's fork to its join, on the forking thread */
} LvCollectivePattern;

/* One member's part in a collective. Those with equal group, pattern class and instance belong
 * together; teams and forks are each counted apart from the other patterns. A Paraver trace tells
 * only the root that it is one, so an instance's root is the `root` of any part that has one. */
typedef struct {
  LvMoment begun;
  LvMoment done;
  LvId value; /* the operation's name */
  LvCollectivePattern pattern;
  LvId caller;       /* the container whose call stack made the call */
  LvId group;        /* or LV_NONE */
  LvId root;         /* a container, or LV_NONE */
  uint32_t instance; /* counted by the builder, in order of `begun` */
  int64_t sent;      /* bytes, or LV_UNKNOWN */
  int64_t received;
} LvCollective;

typedef struct {
  LvMoment begun;
  LvMoment done;
  LvId value;    /* the operation's name */
  LvId file;     /* a string; empty where unknown */
  int64_t bytes; /* or LV_UNKNOWN */
} LvIoOperation;
