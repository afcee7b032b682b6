/* The waiting that a simulation has put into its run, noted as it happens, and what caused it. */
#pragma once

#include "output.h"

typedef enum {
  SIM_WAIT_LATE_SENDER,
  SIM_WAIT_LATE_RECEIVER,
  SIM_WAIT_BARRIER,
  SIM_WAIT_NXN,
  SIM_WAIT_LATE_BROADCAST,
  SIM_WAIT_EARLY_REDUCE,
  SIM_N_WAIT_KINDS,
} SimWaitKind;

SimPlanted *sim_planted_new(guint n_ranks);
void sim_planted_free(SimPlanted *planted);

/* A rank has been idle from `from` until `until`, if that is later. */
void sim_planted_wait(SimPlanted *planted, guint rank, SimWaitKind kind, SimTime from,
                      SimTime until);

/* A rank receives a message, which puts its earlier waits for newer ones in the wrong order. */
void sim_planted_receive(SimPlanted *planted, guint rank, SimTime sent);

/* No message sent before `time` is still to be received. */
void sim_planted_settle(SimPlanted *planted, SimTime time);

/* The slow rank works `extra` longer in a state. The name must outlive `planted`. */
void sim_planted_delay(SimPlanted *planted, guint rank, const char *state, SimTime extra);

/* The JSON members "waits" and "cause", each led by a comma. */
void sim_planted_write(const SimPlanted *planted, SimOutput *output);
