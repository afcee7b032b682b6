#include "builder-private.h"

#include <glib/gi18n-lib.h>

#include "links.h"
#include "scratch-sort.h"

/* Translated once: with bad clocks, half of all messages come here. */
static const char *skew_message(void) {
  static _Thread_local const char *message;
  if (!message)
    message = _("A message arrives before it is sent, so the clocks disagree; it is kept.");
  return message;
}

void lv_writer_link(LvWriter *writer, LvLinkClass link_class, const LvLink *link) {
  const LvLinkEnd *send = &link->send;
  const LvLinkEnd *receive = &link->receive;
  lv_writer_note_link_container(writer, MAX(send->container, receive->container));
  lv_writer_note_link_label(writer, link->owner, link->value);
  writer->earliest = MIN(writer->earliest, MIN(send->begun.time, receive->done.time));
  writer->latest = MAX(writer->latest, MAX(send->begun.time, receive->done.time));
  if (G_UNLIKELY(receive->done.time < send->begun.time) && link_class == LV_LINK_MESSAGE)
    lv_writer_problem(writer, "clock_skew", "%s", skew_message());

  lv_link_encode(
      link, lv_series_writer_append(&writer->links[link_class], &writer->slab, LV_LINK_N_COLUMNS));
}

void lv_writer_link_half(LvWriter *writer, const LvLinkHalf *half) {
  const LvLinkHalf *partner = lv_link_matcher_pair(&writer->matcher, half, writer->place);
  if (!partner)
    return;
  const LvLinkHalf *send = half->is_send ? half : partner;
  const LvLinkHalf *receive = half->is_send ? partner : half;
  const LvLink link = {.send = send->end,
                       .receive = receive->end,
                       .value = send->value,
                       .owner = send->owner,
                       .group = send->group,
                       .size = send->size != LV_UNKNOWN ? send->size : receive->size,
                       .tag = send->tag != LV_UNKNOWN ? send->tag : receive->tag};
  lv_writer_link(writer, send->link_class, &link);
}

typedef struct {
  LvWriter *writer;
  const char *messages[2]; /* translated once, for a receive and for a send */
} Report;

static void report_unmatched(const LvWaitingHalf *waiting, void *data) {
  const Report *report = data;
  const LvLinkHalf *half = &waiting->half;
  lv_writer_cover(report->writer, half->is_send ? half->end.begun.time : half->end.done.time);
  lv_writer_add_problems(report->writer,
                         half->is_send ? "unmatched_link_start" : "unmatched_link_end",
                         waiting->place, 1, report->messages[half->is_send]);
}

static int compare_links(const void *first, const void *second) {
  const int64_t *a = first;
  const int64_t *b = second;
  int column = 0;
  while (column < LV_LINK_SIZE && a[column] == b[column])
    column++;
  return LV_COMPARE(a[column], b[column]);
}

/* Transfers come whole from whichever thread read them, in an order that is never the same. */
static void sort_links(LvSeriesWriter *links, LvSlab *slab) {
  const LvSeries unsorted = lv_series_open(slab->base, lv_series_writer_finish(links, slab));
  if (unsorted.n_rows == 0)
    return;
  lv_autoscratch int64_t *rows = lv_scratch_new(int64_t, unsorted.n_rows * LV_LINK_N_COLUMNS);
  for (uint64_t row = 0; row < unsorted.n_rows; row++)
    lv_series_get_row(&unsorted, row, LV_LINK_N_COLUMNS, rows + row * LV_LINK_N_COLUMNS);
  lv_scratch_sort(rows, unsorted.n_rows, LV_LINK_N_COLUMNS * sizeof *rows, compare_links);
  for (uint64_t row = 0; row < unsorted.n_rows; row++)
    lv_series_writer_add(links, slab, rows + row * LV_LINK_N_COLUMNS, LV_LINK_N_COLUMNS);
}

void lv_builder_finish_links(LvBuilder *builder, LvWriter *writer) {
  Report report = {writer,
                   {_("A message or link ends but has no start; it is left out."),
                    _("A message or link starts but has no end; it is left out.")}};
  for (guint i = 0; i < builder->writers->len; i++) {
    LvWriter *other = builder->writers->pdata[i];
    lv_link_matcher_foreach(&other->matcher, report_unmatched, &report);
    lv_link_matcher_clear(&other->matcher);
    for (int link_class = 0; link_class < LV_N_LINK_CLASSES && other != writer; link_class++)
      lv_series_writer_absorb(&writer->links[link_class], &writer->slab, &other->links[link_class]);
  }
  sort_links(&writer->links[LV_LINK_TRANSFER], &writer->slab);
  for (int link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++) {
    LvLinkSet *set = &builder->info.links[link_class];
    set->series = lv_series_writer_finish(&writer->links[link_class], &writer->slab);
    builder->info.n_links += set->series.n_rows;
    builder->info.n_records += 2 * set->series.n_rows;
  }
}
