/* Remembers which messages pass a view's filter and have both ends shown, so that only the first
 * frame after a change reads them all. */
#pragma once

#include "render/layout-private.h"

typedef struct {
  GMutex lock;
  LvMessageFilter filter;
  LvRows *rows;
  GBytes *masks;
} LvMessageSieve;

void lv_message_sieve_init(LvMessageSieve *sieve);
void lv_message_sieve_clear(LvMessageSieve *sieve);

/* A uint64_t for each block of messages, with a bit for each that the layout shows; or NULL if it
 * shows all. For workers only, since it may read every message. */
GBytes *lv_message_sieve_ref_masks(LvMessageSieve *sieve, const LvLayout *layout);
