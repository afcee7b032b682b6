/* Prints what `loomview-cli dump` leaves out, a record a line, with times in ticks. */
#include <inttypes.h>
#include <stdio.h>

#include "model/links.h"
#include "model/records.h"
#include "model/state-track.h"
#include "readers/load.h"

static const char *container(const LvTrace *trace, LvId id) {
  return id == LV_NONE ? "-" : lv_trace_string(trace, trace->containers[id].name);
}

static const char *value(const LvTrace *trace, LvId id) {
  return lv_trace_string(trace, trace->values[id].name);
}

static void print_attributes(const LvTrace *trace, LvId owner_name, LvId list) {
  size_t n_attributes = 0;
  const LvAttribute *attributes = lv_trace_attributes(trace, list, &n_attributes);
  for (size_t i = 0; i < n_attributes; i++) {
    g_autofree char *text = lv_trace_dup_attribute_text(trace, &attributes[i]);
    printf("attribute|%s|%s|%s\n", lv_trace_string(trace, owner_name),
           lv_trace_string(trace, attributes[i].name), text);
  }
}

static void print_row(const LvTrace *trace, const LvTrack *track, uint64_t row) {
  const LvSeries series = lv_track_series(trace, track);
  if (track->kind == LV_KIND_COLLECTIVE) {
    const LvCollective part = lv_collective_get(&series, row);
    printf("collective|%s|%s|%" PRId64 "|%" PRId64 "|%s|%s|%u|%u\n",
           container(trace, track->container), value(trace, part.value), part.begun.time,
           part.done.time, container(trace, part.caller), container(trace, part.root),
           part.group == LV_NONE ? 0 : trace->groups[part.group].n_members, part.instance);
  } else if (track->kind == LV_KIND_IO) {
    const LvIoOperation io = lv_io_operation_get(&series, row);
    printf("io|%s|%" PRId64 "|%" PRId64 "|%s|%" PRId64 "\n", value(trace, io.value), io.begun.time,
           io.done.time, lv_trace_string(trace, io.file), io.bytes);
  } else if (track->kind == LV_KIND_STATE) {
    int64_t columns[LV_STATE_N_COLUMNS];
    lv_series_get_row(&series, row, LV_STATE_N_COLUMNS, columns);
    print_attributes(trace, trace->containers[track->container].name,
                     (LvId)columns[LV_STATE_ATTRIBUTES]);
  }
}

static void print_links(const LvTrace *trace, LvLinkClass link_class) {
  LvLinks links;
  lv_links_init(&links, trace, link_class);
  for (uint64_t row = 0; row < links.series.n_rows; row++) {
    const LvLink link = lv_links_get(&links, row);
    printf("link|%s|%s|%" PRId64 "|%" PRId64 "|%s|%" PRId64 "|%" PRId64 "|%" PRId64 "\n",
           value(trace, link.value), container(trace, link.send.container), link.send.begun.time,
           link.send.done.time, container(trace, link.receive.container), link.receive.begun.time,
           link.receive.done.time, link.size);
  }
}

int main(int argc, char **argv) {
  g_autoptr(LvTrace) trace = argc == 2 ? lv_load_trace(argv[1], NULL, NULL) : NULL;
  if (!trace)
    return 1;
  for (LvId id = 0; id < trace->n_containers; id++) {
    g_autofree char *path = lv_trace_dup_container_path(trace, id);
    size_t n_attributes = 0;
    const LvAttribute *attributes =
        lv_trace_attributes(trace, trace->containers[id].attributes, &n_attributes);
    if (n_attributes > 0)
      printf("location|%" PRIu64 "|%s\n", attributes[0].value.natural, path);
  }
  for (LvId id = 0; id < trace->n_values; id++)
    print_attributes(trace, trace->values[id].name, trace->values[id].attributes);
  for (LvId id = 0; id < trace->n_tracks; id++)
    for (uint64_t row = 0; row < trace->tracks[id].series.n_rows; row++)
      print_row(trace, &trace->tracks[id], row);
  for (LvLinkClass link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++)
    print_links(trace, link_class);
  return 0;
}
