#include "analysis/ordered-output.h"

#include <errno.h>

#include "model/parallel.h"

#define PARTS_PER_WORKER 16
#define BATCH_SIZE ((size_t)128 << 20)

typedef struct {
  GString **texts; /* each NULL until it is first used */
  size_t n_parts;
} Batch;

/* Each round writes the batch of the round before, and makes the next. */
typedef struct {
  LvPartFunc make;
  void *data;
  FILE *out;
  size_t first_part;
  Batch made;
  Batch next;
  int write_error;
} Round;

static void write_batch(Round *round) {
  for (size_t i = 0; i < round->made.n_parts && round->write_error == 0; i++) {
    const GString *text = round->made.texts[i];
    if (fwrite(text->str, 1, text->len, round->out) < text->len)
      round->write_error = errno;
  }
}

static void do_item(size_t item, unsigned worker, void *data) {
  Round *round = data;
  if (item == 0) {
    write_batch(round);
    return;
  }
  GString **text = &round->next.texts[item - 1];
  *text = *text ? g_string_truncate(*text, 0) : g_string_new(NULL);
  /* A copy, since the workers' strings may share a line of the cache. */
  GString own = **text;
  round->make(round->first_part + item - 1, worker, &own, round->data);
  **text = own;
}

void lv_write_in_order(size_t n_parts, size_t part_size, LvPartFunc make, void *data, FILE *out) {
  const size_t n_fitting = 1 + BATCH_SIZE / part_size;
  const size_t most =
      MIN(MIN(n_parts, n_fitting), (size_t)PARTS_PER_WORKER * lv_parallel_n_workers());
  g_autofree GString **texts = g_new0(GString *, 2 * most + 1);
  Round round = {make, data, out, .made = {texts, 0}, .next = {texts + most, 0}};
  do {
    round.next.n_parts = MIN(n_parts - round.first_part, most);
    lv_parallel_for(1 + round.next.n_parts, do_item, &round);
    round.first_part += round.next.n_parts;
    const Batch written = round.made;
    round.made = round.next;
    round.next = written;
  } while (round.made.n_parts > 0 && !ferror(out));
  for (size_t i = 0; i < 2 * most; i++)
    if (texts[i])
      g_string_free(texts[i], TRUE);
  if (round.write_error != 0)
    errno = round.write_error;
}
