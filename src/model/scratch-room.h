/* Where working data has room: in a share of private memory, and beyond that in unnamed files in
 * the user's cache folder. */
#pragma once

#include "basics.h"

/* The bytes that the process may use: the least of its own limit on data, its control groups' and
 * what the machine had free when it first asked. */
uint64_t lv_memory_limit(void);

/* Counts `size` against the share of private memory. It refuses if that would pass the share,
 * unless `insists`. */
bool lv_scratch_claim(uint64_t size, bool insists);
void lv_scratch_release(uint64_t size);

/* What is left of the share. */
uint64_t lv_scratch_private_room(void);

/* Whether `size` more bytes would fit, in memory or on the disk. */
bool lv_scratch_check_room(uint64_t size, GError **error);

/* Maps a new file of zeros, at `address` unless that is NULL. Its blocks are reserved but not
 * written, so a full disk shows here and never as a fault later. munmap deletes it.
 *
 * On a full disk it gives NULL while private memory can spare `size`. After that it stops the work
 * at hand (work.h), and gives an overdraft to wind down with: shared memory that is not reserved,
 * and costs only what is written. Without work to stop, it gives NULL. */
void *lv_scratch_map_file(void *address, uint64_t size);

/* For a process that has the user's work to lose: from now on, what cannot be stopped gets an
 * overdraft too. */
void lv_scratch_allow_overdraft(void);

/* Says that neither memory nor the disk has `size` bytes, and ends the process. */
G_NORETURN void lv_scratch_give_up(uint64_t size);
