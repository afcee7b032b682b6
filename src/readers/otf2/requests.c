#include "requests.h"

#include "attributes.h"
#include "model/scratch-sort.h"

#define FIRST_SIZE 16

/* Keeps the search short where one-sided operations share an id and never complete. */
#define MOST_WITH_ONE_ID 1024

/* The open ones, in a hash table whose free slots have no location. */
typedef struct OtfRequests {
  OtfRequest *slots;
  size_t mask;
  size_t n_open;
  uint64_t n_records;
} OtfRequests;

/* The old slots are the caller's to free. */
static void make_slots(OtfRequests *requests, size_t n_slots) {
  requests->slots = lv_scratch_new(OtfRequest, n_slots);
  requests->mask = n_slots - 1;
}

OtfRequests *otf_requests_new(void) {
  OtfRequests *requests = g_new0(OtfRequests, 1);
  make_slots(requests, FIRST_SIZE);
  return requests;
}

void otf_requests_free(OtfRequests *requests) {
  lv_scratch_free(requests->slots);
  g_free(requests);
}

static size_t home_of(const OtfRequests *requests, const OtfRequest *request) {
  return otf_first_slot(request->id + ((uint64_t)request->scope << 24), requests->mask);
}

static bool belong_together(const OtfRequest *a, const OtfRequest *b) {
  return a->id == b->id && a->scope == b->scope && a->space == b->space;
}

/* The slot of the partner after the first `n_skipped`, or else a free one. */
static OtfRequest *find(const OtfRequests *requests, const OtfRequest *request, size_t n_skipped) {
  size_t i = home_of(requests, request);
  while (requests->slots[i].location &&
         !(belong_together(&requests->slots[i], request) && n_skipped-- == 0))
    i = (i + 1) & requests->mask;
  return &requests->slots[i];
}

static void take_out(OtfRequests *requests, const OtfRequest *slot) {
  const size_t mask = requests->mask;
  size_t hole = (size_t)(slot - requests->slots);
  for (size_t i = (hole + 1) & mask; requests->slots[i].location; i = (i + 1) & mask) {
    if (((i - home_of(requests, &requests->slots[i])) & mask) >= ((i - hole) & mask)) {
      requests->slots[hole] = requests->slots[i];
      hole = i;
    }
  }
  requests->slots[hole].location = NULL;
  requests->n_open--;
}

static void grow(OtfRequests *requests) {
  lv_autoscratch OtfRequest *old = requests->slots;
  const size_t n_old = requests->mask + 1;
  make_slots(requests, 2 * n_old);
  for (size_t i = 0; i < n_old; i++)
    if (old[i].location)
      *find(requests, &old[i], SIZE_MAX) = old[i];
}

/* Its partner is not on this location. */
static void let_go(OtfCursor *cursor, const OtfRequest *request) {
  OtfLocation *location = request->location;
  if (!cursor->is_settling && location->process->owner->n_owned > 1) {
    *lv_scratch_list_add(&location->loose_requests, OtfRequest, 1) = *request;
  } else if (request->finish) {
    lv_writer_place(cursor->writer)->file = location->file;
    request->finish(cursor, request->is_end ? NULL : request, request->is_end ? request : NULL);
  }
}

static void open_request(OtfCursor *cursor, const OtfRequest *start) {
  OtfRequests *requests = cursor->requests;
  if (2 * requests->n_open > requests->mask)
    grow(requests);
  OtfRequest *slot = find(requests, start, start->space == OTF_SPACE_RMA ? MOST_WITH_ONE_ID : 0);
  if (slot->location)
    let_go(cursor, slot);
  else
    requests->n_open++;
  *slot = *start;
}

static void close_request(OtfCursor *cursor, const OtfRequest *end) {
  OtfRequests *requests = cursor->requests;
  OtfRequest *start = find(requests, end, 0);
  if (!start->location)
    let_go(cursor, end);
  while (start->location) {
    if (!end->is_cancelled)
      start->finish(cursor, start, end);
    take_out(requests, start);
    if (end->space != OTF_SPACE_RMA)
      break;
    start = find(requests, end, 0);
  }
}

static void stamp_request(OtfCursor *cursor, OtfRequest *request, bool is_end) {
  request->location = cursor->location;
  request->moment = otf_now(cursor);
  request->number = cursor->requests->n_records++;
  request->attributes = otf_attributes(cursor);
  request->is_end = is_end;
}

OTF2_CallbackCode otf_request_start(OtfCursor *cursor, OtfRequest *start) {
  stamp_request(cursor, start, false);
  open_request(cursor, start);
  return OTF2_CALLBACK_SUCCESS;
}

OTF2_CallbackCode otf_request_end(OtfCursor *cursor, OtfRequest *end) {
  stamp_request(cursor, end, true);
  close_request(cursor, end);
  return OTF2_CALLBACK_SUCCESS;
}

static int compare_requests(const void *first, const void *second) {
  const OtfRequest *a = first;
  const OtfRequest *b = second;
  if (a->moment.time != b->moment.time)
    return LV_COMPARE(a->moment.time, b->moment.time);
  if (a->is_end != b->is_end || a->moment.tie != b->moment.tie)
    return LV_COMPARE(a->is_end, b->is_end) ?: LV_COMPARE(a->moment.tie, b->moment.tie);
  return a->location == b->location ? LV_COMPARE(a->number, b->number)
                                    : LV_COMPARE(a->location->container, b->location->container);
}

void otf_finish_requests(OtfCursor *cursor) {
  OtfRequests *requests = cursor->requests;
  if (requests->n_open == 0)
    return;
  lv_autoscratch OtfRequest *open = requests->slots;
  size_t n_open = 0;
  for (size_t i = 0; i <= requests->mask; i++)
    if (open[i].location)
      open[n_open++] = open[i];
  make_slots(requests, FIRST_SIZE);
  requests->n_open = 0;
  lv_scratch_sort(open, n_open, sizeof *open, compare_requests);
  for (size_t i = 0; i < n_open; i++)
    let_go(cursor, &open[i]);
}

void otf_settle_requests(OtfCursor *cursor, LvScratchList *loose) {
  lv_scratch_sort(loose->items, loose->n_items, sizeof(OtfRequest), compare_requests);
  for (uint64_t i = 0; i < loose->n_items; i++) {
    const OtfRequest *request = (OtfRequest *)loose->items + i;
    if (request->is_end)
      close_request(cursor, request);
    else
      open_request(cursor, request);
  }
  otf_finish_requests(cursor);
}
