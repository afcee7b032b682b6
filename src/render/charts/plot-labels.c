#include "render/charts/plot-labels.h"

#include <string.h>

#define SEPARATORS " /"
#define MAX_WORDS 32
#define N_FELLOWS 7

/* In less room than this, only numbers can be read. */
#define NUMBERS_ROOM 100.0

typedef struct {
  const char *start;
  size_t length;
  bool has_digit;
  bool is_shared;
  bool is_dropped;
} Word;

/* It points into its label, and has no words if that has too many. */
typedef struct {
  Word words[MAX_WORDS];
  int n;
} Words;

static Words split(const char *label) {
  Words split = {0};
  for (label += strspn(label, SEPARATORS); *label != '\0'; label += strspn(label, SEPARATORS)) {
    if (split.n == MAX_WORDS)
      return (Words){0};
    const size_t length = strcspn(label, SEPARATORS);
    split.words[split.n++] = (Word){
        .start = label, .length = length, .has_digit = strcspn(label, G_CSET_DIGITS) < length};
    label += length;
  }
  return split;
}

static bool is_at(const Word *word, const Words *words, int place) {
  return place >= 0 && place < words->n && words->words[place].length == word->length &&
         memcmp(words->words[place].start, word->start, word->length) == 0;
}

/* A number is shared only if all fellows have it, and in the same place. Other words may move. */
static bool has_word(const Words *fellow, const Words *words, int place) {
  const Word *word = &words->words[place];
  if (word->has_digit)
    return is_at(word, fellow, place);
  for (int i = 0; i < fellow->n; i++)
    if (is_at(word, fellow, i))
      return true;
  return false;
}

/* The fellows are the two neighbours, and some from all over. */
static void mark_shared(Words *words, const LvPlotSteps *steps, uint32_t index) {
  unsigned counts[MAX_WORDS] = {0};
  unsigned n_fellows = 0;
  for (uint64_t i = 0; i < N_FELLOWS; i++) {
    const uint64_t other = i < 2 ? index + 2 * i - 1 : (i - 2) * (steps->n - 1) / (N_FELLOWS - 3);
    if (other == index || other >= steps->n)
      continue;
    g_autofree char *label = steps->label((uint32_t)other, steps->data);
    const Words fellow = split(label ? label : "");
    for (int place = 0; place < words->n; place++)
      counts[place] += has_word(&fellow, words, place);
    n_fellows++;
  }
  for (int place = 0; place < words->n && n_fellows > 0; place++)
    words->words[place].is_shared = counts[place] == n_fellows;
}

/* A shared word at the end, or else the farthest before a telling one, since “Rank” says what its 2
 * is. */
static Word *find_least_telling(Words *words) {
  Word *least = NULL;
  int most_distance = 0;
  int telling = -1;
  for (int place = words->n; place-- > 0;) {
    Word *word = &words->words[place];
    telling = word->is_shared ? telling : place;
    const int distance = telling < 0 ? MAX_WORDS + place : telling - place;
    if (!word->is_dropped && distance > most_distance) {
      least = word;
      most_distance = distance;
    }
  }
  return least;
}

static char *join_kept(const Words *words) {
  GString *text = g_string_new(NULL);
  for (const Word *word = words->words; word < words->words + words->n; word++) {
    const bool follows_gap = word > words->words && word[-1].is_dropped;
    if (word->is_dropped) {
      g_string_append(text, follows_gap ? "" : "…");
      continue;
    }
    if (word > words->words && !follows_gap)
      g_string_append_c(text, word->start[-1]);
    g_string_append_len(text, word->start, (gssize)word->length);
  }
  return g_string_free(text, FALSE);
}

static char *join_numbers(const Words *words) {
  GString *text = g_string_new(NULL);
  for (const Word *word = words->words; word < words->words + words->n; word++)
    if (word->has_digit && !word->is_shared)
      g_string_append_printf(text, "%s%.*s", text->len > 0 ? "/" : "", (int)word->length,
                             word->start);
  return g_string_free(text, FALSE);
}

double lv_plot_label_set(const LvPlotSteps *steps, const LvPlotPen *pen, uint32_t index,
                         double room) {
  g_autofree char *label = steps->label(index, steps->data);
  double width = lv_plot_pen_set(pen, label, -1);
  if (room < 0 || width <= room)
    return width;
  Words words = split(label);
  mark_shared(&words, steps, index);
  g_autofree char *kept = NULL;
  Word *word = NULL;
  for (int n_left = words.n; n_left > 1 && (word = find_least_telling(&words)); n_left--) {
    word->is_dropped = true;
    g_free(kept);
    kept = join_kept(&words);
    width = lv_plot_pen_set(pen, kept, -1);
    if (width <= room)
      return width;
  }
  g_autofree char *numbers = join_numbers(&words);
  const bool is_numbered = kept && *numbers != '\0' && room < NUMBERS_ROOM;
  return lv_plot_pen_set(pen, is_numbered ? numbers : kept ?: label, room);
}
