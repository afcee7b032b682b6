/* Marks where the separators and line ends of a text are, with the widest vector instructions that
 * this processor has. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* For each 64 bytes of `text`, writes one word of each bitmap, lowest bit first. A separator is a
 * byte from `low` to `high`, or a line end. Returns the number of line ends. */
typedef size_t (*LvClassifyFunc)(const char *text, size_t n_words, uint8_t low, uint8_t high,
                                 uint64_t *separators, uint64_t *newlines);

/* The ways that work here, fastest first and ending with NULL. The last one is portable. */
const LvClassifyFunc *lv_byte_classifiers(void);
