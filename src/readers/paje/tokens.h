/* Splits a line of a Pajé file into its fields, without quotes and comments. */
#pragma once

#include "readers/scanner.h"

/* Tokens beyond these are counted, and not kept. */
#define PAJE_MOST_FIELDS 255

typedef struct {
  size_t n_tokens;
  LvToken tokens[PAJE_MOST_FIELDS + 1];
} PajeLine;

/* Returns where the next line begins. */
size_t paje_split_any_line(const LvChunk *chunk, size_t position, PajeLine *line);

/* The same. A short line without quotes or a comment is split from one word of the bitmaps. */
static inline size_t paje_split_line(const LvChunk *chunk, size_t position, PajeLine *line) {
  const uint64_t newlines = lv_bits_at(chunk->newlines, position);
  if (G_UNLIKELY(newlines == 0))
    return paje_split_any_line(chunk, position, line);
  const uint64_t in_tokens = ~lv_bits_at(chunk->separators, position) & (newlines ^ (newlines - 1));
  uint64_t starts = in_tokens & ~(in_tokens << 1);
  uint64_t ends = ~in_tokens & in_tokens << 1;
  const char *text = chunk->text + position;
  LvToken *token = line->tokens;
  for (; starts != 0; starts &= starts - 1, ends &= ends - 1) {
    const unsigned start = (unsigned)__builtin_ctzll(starts);
    /* Both quotes and '#' lie below any digit or letter. */
    if (G_UNLIKELY((uint8_t)text[start] <= '\''))
      return paje_split_any_line(chunk, position, line);
    *token++ = (LvToken){text + start, (unsigned)__builtin_ctzll(ends) - start};
  }
  line->n_tokens = (size_t)(token - line->tokens);
  return position + (size_t)__builtin_ctzll(newlines) + 1;
}
