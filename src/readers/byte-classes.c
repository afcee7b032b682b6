#include "byte-classes.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The compiler's own vectors: SSE2, NEON or AltiVec, or else plain words. */
typedef uint8_t Bytes __attribute__((vector_size(16)));

static uint64_t gather_bits(Bytes matches) {
  uint64_t halves[2];
  memcpy(halves, &matches, sizeof halves);
  const uint64_t low_bits = 0x0101010101010101U;
  const uint64_t gather = 0x0102040810204080U;
  return (halves[0] & low_bits) * gather >> 56 | (halves[1] & low_bits) * gather >> 56 << 8;
}

static size_t classify_portably(const char *text, size_t n_words, uint8_t low, uint8_t high,
                                uint64_t *separators, uint64_t *newlines) {
  size_t n_lines = 0;
  for (size_t word = 0; word < n_words; word++) {
    uint64_t in_range = 0;
    uint64_t line_ends = 0;
    for (size_t part = 0; part < 64; part += sizeof(Bytes)) {
      Bytes bytes;
      memcpy(&bytes, text + 64 * word + part, sizeof bytes);
      in_range |= gather_bits((Bytes)(bytes - low <= (uint8_t)(high - low))) << part;
      line_ends |= gather_bits((Bytes)(bytes == '\n')) << part;
    }
    separators[word] = in_range | line_ends;
    newlines[word] = line_ends;
    n_lines += (size_t)__builtin_popcountll(line_ends);
  }
  return n_lines;
}

#ifdef __x86_64__
__attribute__((target("avx2,popcnt"))) static size_t classify_avx2(const char *text, size_t n_words,
                                                                   uint8_t low, uint8_t high,
                                                                   uint64_t *separators,
                                                                   uint64_t *newlines) {
  const __m256i lowest = _mm256_set1_epi8((char)low);
  const __m256i span = _mm256_set1_epi8((char)(high - low));
  const __m256i newline = _mm256_set1_epi8('\n');
  size_t n_lines = 0;
  for (size_t word = 0; word < n_words; word++) {
    uint64_t in_range = 0;
    uint64_t line_ends = 0;
    for (size_t part = 0; part < 64; part += sizeof(__m256i)) {
      const __m256i bytes = _mm256_loadu_si256((const __m256i *)(text + 64 * word + part));
      const __m256i offsets = _mm256_sub_epi8(bytes, lowest);
      const __m256i within = _mm256_cmpeq_epi8(_mm256_min_epu8(offsets, span), offsets);
      in_range |= (uint64_t)(uint32_t)_mm256_movemask_epi8(within) << part;
      line_ends |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, newline))
                   << part;
    }
    separators[word] = in_range | line_ends;
    newlines[word] = line_ends;
    n_lines += (size_t)__builtin_popcountll(line_ends);
  }
  return n_lines;
}
#endif

const LvClassifyFunc *lv_byte_classifiers(void) {
#ifdef __x86_64__
  static const LvClassifyFunc all[] = {classify_avx2, classify_portably, NULL};
  return __builtin_cpu_supports("avx2") ? all : all + 1;
#else
  static const LvClassifyFunc all[] = {classify_portably, NULL};
  return all;
#endif
}
