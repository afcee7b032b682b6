#include "requests.h"

#include "attributes.h"

#define FIRST_SIZE 16

/* Keeps the search short where one-sided operations share an id and never complete. */
#define MOST_WITH_ONE_ID 1024

/* The open ones, in a hash table whose free slots have no location. */
typedef struct OtfRequests {
  OtfRequest *slots;
  size_t mask;
  size_t n_open;
} OtfRequests;

OtfRequests *otf_requests_new(void) {
  return g_memdup2(&(OtfRequests){g_new0(OtfRequest, FIRST_SIZE), FIRST_SIZE - 1, 0},
                   sizeof(OtfRequests));
}

void otf_requests_free(OtfRequests *requests) {
  g_free(requests->slots);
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
  g_autofree OtfRequest *old = requests->slots;
  const size_t n_old = requests->mask + 1;
  requests->slots = g_new0(OtfRequest, 2 * n_old);
  requests->mask = 2 * n_old - 1;
  for (size_t i = 0; i < n_old; i++)
    if (old[i].location)
      *find(requests, &old[i], SIZE_MAX) = old[i];
}

/* Its partner is not on this location. */
static void let_go(OtfCursor *cursor, const OtfRequest *request) {
  OtfLocation *location = request->location;
  if (!cursor->is_settling && location->process->owner->n_owned > 1) {
    otf_append(&location->loose_requests, request, sizeof *request);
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
  return LV_COMPARE(a->moment.time, b->moment.time) ?: LV_COMPARE(a->is_end, b->is_end)
         ?: LV_COMPARE(a->moment.tie, b->moment.tie);
}

void otf_finish_requests(OtfCursor *cursor) {
  OtfRequests *requests = cursor->requests;
  if (requests->n_open == 0)
    return;
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OtfRequest));
  for (size_t i = 0; i <= requests->mask; i++) {
    if (requests->slots[i].location)
      g_array_append_val(open, requests->slots[i]);
    requests->slots[i].location = NULL;
  }
  requests->n_open = 0;
  g_array_sort(open, compare_requests);
  for (guint i = 0; i < open->len; i++)
    let_go(cursor, &g_array_index(open, OtfRequest, i));
}

void otf_settle_requests(OtfCursor *cursor, GArray *loose) {
  g_array_sort(loose, compare_requests);
  for (guint i = 0; i < loose->len; i++) {
    const OtfRequest *request = &g_array_index(loose, OtfRequest, i);
    if (request->is_end)
      close_request(cursor, request);
    else
      open_request(cursor, request);
  }
  otf_finish_requests(cursor);
}
