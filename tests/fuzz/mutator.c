/* Changes to text that keep its form. A run takes milliseconds, so there are too few of them to
 * come upon a sound record, or a number at the edge of its type, by changing bytes. */
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define SEPARATORS " \t\n:,\"=()"
#define MOST_CHANGES 4
#define MOST_COPIES 200

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);

typedef struct {
  gssize start;
  gssize length;
} Piece;

static const char *const EDGES[] = {
    "0",           "1",
    "2",           "64",
    "2147483647",  "4294967295",
    "4294967296",  "4611686018.427387903",
    "1e15",        "9007199254740993",
    "0.000000001", "2305843009213693952",
    "1e-300",      "4611686018427387902",
    "5e-324",      "4611686018427387903",
    "1e300",       "9223372036854775807",
    "1.7e308",     "9223372036854775808",
    "nan",         "18446744073709551615",
};

static int below(GRand *random, size_t end) {
  return g_rand_int_range(random, 0, (int)MAX(end, 1));
}

static Piece pick_piece(const GString *text, const char *separators, GRand *random) {
  gssize start = below(random, text->len);
  while (start > 0 && !strchr(separators, text->str[start - 1]))
    start--;
  return (Piece){start, (gssize)strcspn(text->str + start, separators)};
}

/* Any word, if it finds no number. */
static Piece pick_number(const GString *text, GRand *random) {
  Piece word = pick_piece(text, SEPARATORS, random);
  for (int i = 0; i < 20 && !g_ascii_isdigit(text->str[word.start]); i++)
    word = pick_piece(text, SEPARATORS, random);
  return word;
}

static char *dup_piece(const GString *text, Piece piece) {
  return g_strndup(text->str + piece.start, piece.length);
}

static void replace(GString *text, Piece piece, const char *by) {
  g_string_insert(g_string_erase(text, piece.start, piece.length), piece.start, by);
}

static void change_number(GString *text, GRand *random) {
  const Piece number = pick_number(text, random);
  const uint64_t near = g_ascii_strtoull(text->str + number.start, NULL, 10) + below(random, 9) - 4;
  const char *sign = below(random, 5) == 0 ? "-" : "";
  g_autofree char *by = below(random, 3) == 0
                            ? g_strdup_printf("%" G_GUINT64_FORMAT, near)
                            : g_strconcat(sign, EDGES[below(random, G_N_ELEMENTS(EDGES))], NULL);
  replace(text, number, by);
}

/* From the same column of another line, where it is likely to mean something. */
static void borrow_word(GString *text, GRand *random) {
  const Piece lines[] = {pick_piece(text, "\n", random), pick_piece(text, "\n", random)};
  Piece words[] = {{lines[0].start, -1}, {lines[1].start, -1}};
  for (int column = below(random, 12); column >= 0; column--) {
    for (int i = 0; i < 2; i++) {
      words[i].start = MIN(words[i].start + words[i].length + 1, lines[i].start + lines[i].length);
      words[i].length = (gssize)strcspn(text->str + words[i].start, SEPARATORS);
    }
    if (words[0].start + words[0].length == lines[0].start + lines[0].length)
      break;
  }
  g_autofree char *by = dup_piece(text, words[1]);
  replace(text, words[0], by);
}

/* Many copies fill the blocks of a series, and make deep stacks. */
static void copy_lines(GString *text, GRand *random) {
  Piece lines = pick_piece(text, "\n", random);
  for (int more = below(random, 4); more > 0 && text->str[lines.start + lines.length]; more--)
    lines.length += 1 + (gssize)strcspn(text->str + lines.start + lines.length + 1, "\n");
  g_autofree char *copy = dup_piece(text, lines);
  const gssize place = pick_piece(text, "\n", random).start;
  for (int count = below(random, 16) == 0 ? below(random, MOST_COPIES) : 1; count > 0; count--)
    g_string_insert(g_string_insert_c(text, place, '\n'), place, copy);
}

static void drop_line(GString *text, GRand *random) {
  const Piece line = pick_piece(text, "\n", random);
  g_string_erase(text, line.start, line.length + (text->str[line.start + line.length] == '\n'));
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed) {
  static void (*const changes[])(GString *, GRand *) = {change_number, change_number, borrow_word,
                                                        copy_lines, drop_line};
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  if (size == 0 || below(random, 5) < 2)
    return LLVMFuzzerMutate(bytes, size, most);
  g_autoptr(GString) text = g_string_new_len((const char *)bytes, (gssize)size);
  for (int count = below(random, MOST_CHANGES); count >= 0 && text->len < most; count--)
    changes[below(random, G_N_ELEMENTS(changes))](text, random);
  size = MIN(text->len, most);
  memcpy(bytes, text->str, size);
  return size;
}
