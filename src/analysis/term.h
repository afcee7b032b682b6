/* A word of Loomview's own, such as a kind of wait or an option's choice. */
#pragma once

typedef struct {
  const char *id;    /* the stable name for scripts; NULL ends a list */
  const char *label; /* for people; marked with N_ */
} LvTerm;
