#include "analysis/messages/message-table.h"

#include <glib/gi18n.h>
#include <math.h>

int lv_message_sum_compare(const void *a, const void *b) {
  const LvMessageSum *first = a;
  const LvMessageSum *second = b;
  if (first->bytes != second->bytes)
    return LV_COMPARE(second->bytes, first->bytes);
  return first->count != second->count ? LV_COMPARE(second->count, first->count)
                                       : LV_COMPARE(first->key, second->key);
}

static double bandwidth_of(const LvTrace *trace, const LvMessageSum *sum) {
  const LvTickSum time = sum->time - sum->unsized_time;
  if (time == 0)
    return NAN;
  return (double)((long double)(sum->bytes - sum->untimed_bytes) * trace->info.ticks_per_second /
                  time);
}

LvTable *lv_message_table_new(LvTrace *trace, LvTableColumn first, LvTableColumn second) {
  const LvTableColumn columns[] = {
      first,
      second,
      {"count", N_("Messages"), LV_CELL_COUNT},
      {"bytes", N_("Bytes"), LV_CELL_BYTES},
      {"time", N_("Transfer time"), LV_CELL_MEAN},
      {"mean", N_("Mean"), LV_CELL_MEAN},
      {"bandwidth", N_("Bandwidth"), LV_CELL_BANDWIDTH},
      {"unsized", N_("Without size"), LV_CELL_COUNT},
  };
  return lv_table_new(trace, columns, G_N_ELEMENTS(columns));
}

void lv_message_table_add(LvTable *table, LvCell first, LvCell second, const LvMessageSum *sum,
                          LvRowOrigin origin) {
  const bool has_sizes = sum->n_unsized < sum->count;
  const uint64_t n_timed = sum->count - sum->n_backward;
  const LvCell cells[] = {
      first,
      second,
      {.count = sum->count},
      {.count = has_sizes ? (uint64_t)MIN(sum->bytes, LV_NO_COUNT) : LV_NO_COUNT},
      {.mean = n_timed > 0 ? (long double)sum->time : NAN},
      {.mean = n_timed > 0 ? (long double)sum->time / n_timed : NAN},
      {.rate = bandwidth_of(table->trace, sum)},
      {.count = sum->n_unsized},
  };
  lv_table_add_row(table, cells, origin);
}
