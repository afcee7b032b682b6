/* The part of a run between MPI_Init and MPI_Finalize. */
#pragma once

#include "analysis/useful.h"

/* It holds what any rank does between the two. An end that is not recorded is the trace's. */
typedef struct {
  LvTime from; /* the first return from MPI_Init */
  LvTime to;   /* the last call of MPI_Finalize */
  bool has_init;
  bool has_finalize;
} LvMpiSpan;

/* Reads each master's calls from both ends, until it meets the two. */
LvMpiSpan lv_mpi_span_find(const LvUseful *useful);
