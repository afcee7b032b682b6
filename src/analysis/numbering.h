/* Numbers texts, or pairs of ids, from 0 in the order in which they first come. */
#pragma once

#include "model/trace.h"

typedef struct LvNumbering LvNumbering;

LvNumbering *lv_numbering_new(void);
void lv_numbering_free(LvNumbering *numbering);

uint32_t lv_numbering_text(LvNumbering *numbering, const char *text);
uint32_t lv_numbering_pair(LvNumbering *numbering, uint32_t a, uint32_t b);

/* Makes it quicker to ask for this pair a little later. */
void lv_numbering_prefetch(const LvNumbering *numbering, uint32_t a, uint32_t b);

uint32_t lv_numbering_count(const LvNumbering *numbering);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvNumbering, lv_numbering_free)
