/* Splits a line of a Pajé file into its fields, without quotes and comments. */
#pragma once

#include "readers/scanner.h"

/* Tokens beyond these are counted, and not kept. */
#define PAJE_MOST_FIELDS 129

typedef struct {
  size_t n_tokens;
  LvToken tokens[PAJE_MOST_FIELDS + 1];
} PajeLine;

/* `position` is where the line begins. */
void paje_split_line(const LvChunk *chunk, size_t position, PajeLine *line);
