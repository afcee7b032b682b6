#include "locations.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>

#include "attributes.h"
#include "calls.h"
#include "collectives.h"
#include "handovers.h"
#include "io.h"
#include "messages.h"
#include "metrics.h"
#include "migrations.h"
#include "model/parallel.h"
#include "one-sided.h"
#include "readers/confinement.h"
#include "requests.h"
#include "threads.h"

/* libotf2 searches its locations one by one, for every id that it maps; so each of its handles gets
 * only a few. */
#define MOST_IN_BATCH 8
#define BATCHES_FOR_A_WORKER 32
#define EVENTS_BETWEEN_CHECKS (1U << 20)

typedef struct {
  OtfSession *session;
  OtfLocation **locations;
  size_t n_locations;
  size_t batch_size;
  OtfCursor **cursors;    /* one for each worker */
  GArray *process_starts; /* of size_t: where each owner's locations begin, and then their end */
  OTF2_EvtReaderCallbacks *callbacks;
  bool is_first_reading; /* only for migrations: it reports and records nothing */
  GMutex progress_lock;
  double n_done;
} Reading;

static char *dup_path(const Reading *reading, const OtfLocation *location, const char *ending) {
  return g_strdup_printf("%s/%" PRIu64 ".%s", reading->session->archive.stem, location->id, ending);
}

static LvId name_file(const Reading *reading, const OtfLocation *location, const char *ending) {
  g_autofree char *folder = g_filename_display_basename(reading->session->archive.stem);
  return otf_format(reading->session->builder, "%s/%" PRIu64 ".%s", folder, location->id, ending);
}

static void advance(Reading *reading, double n_locations) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&reading->progress_lock);
  const int n_readings = 1 + reading->session->definitions.has_untied_tasks;
  reading->n_done += n_locations;
  lv_load_progress(reading->session->load,
                   MIN(1, reading->n_done / n_readings / (double)reading->n_locations));
}

/* The locations' folder is inside the archive's, so only a link can lead out. */
static bool may_read(const Reading *reading, const OtfCursor *cursor, const char *path) {
  g_autoptr(GError) error = NULL;
  if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
      lv_part_check(reading->session->load->path, path, &error))
    return true;
  lv_writer_place(cursor->writer)->file = cursor->location->file;
  if (!reading->is_first_reading)
    lv_writer_problem(cursor->writer, "part_outside_folder", "%s", error->message);
  return false;
}

/* They hold the mappings and clock offsets, which libotf2 then applies to the events. */
static OtfFileState read_definitions(const Reading *reading, const OtfCursor *cursor,
                                     OTF2_Reader *reader) {
  OtfLocation *location = cursor->location;
  g_autofree char *path = dup_path(reading, location, "def");
  if (!may_read(reading, cursor, path))
    return OTF_FILE_MISSING;
  const OtfFileCheck check = otf_check_local_definitions(path);
  if (check.most_records == 0)
    return check.state;
  OTF2_DefReader *source = OTF2_Reader_GetDefReader(reader, location->id);
  if (!source)
    return OTF_FILE_CUT;
  uint64_t n_read = 0;
  const OTF2_ErrorCode code =
      OTF2_Reader_ReadLocalDefinitions(reader, source, check.most_records, &n_read);
  OTF2_Reader_CloseDefReader(reader, source);
  location->has_definitions = n_read > 0;
  return code == OTF2_SUCCESS ? OTF_FILE_WHOLE : OTF_FILE_CUT;
}

/* False if the events end before they should. */
static bool read_events(Reading *reading, OtfCursor *cursor, OTF2_Reader *reader,
                        uint64_t n_events) {
  OTF2_EvtReader *source = OTF2_Reader_GetEvtReader(reader, cursor->location->id);
  if (!source)
    return false;
  OTF2_Reader_RegisterEvtCallbacks(reader, source, reading->callbacks, cursor);
  OTF2_EvtReader_ApplyMappingTables(source, cursor->location->has_definitions);
  OTF2_EvtReader_ApplyClockOffsets(source, cursor->location->has_definitions);
  bool is_sound = true;
  for (uint64_t n_left = n_events;
       n_left > 0 && is_sound &&
       !g_cancellable_is_cancelled(reading->session->load->cancellable);) {
    const uint64_t n_wanted = MIN(n_left, EVENTS_BETWEEN_CHECKS);
    uint64_t n_read = 0;
    is_sound = OTF2_Reader_ReadLocalEvents(reader, source, n_wanted, &n_read) == OTF2_SUCCESS &&
               n_read == n_wanted;
    n_left -= n_wanted;
    advance(reading, (double)n_wanted / (double)n_events);
  }
  OTF2_Reader_CloseEvtReader(reader, source);
  return is_sound;
}

static void begin_location(OtfCursor *cursor) {
  OtfLocation *location = cursor->location;
  lv_writer_place(cursor->writer)->file = location->file;
  cursor->calls = otf_track(cursor, location, OTF_TRACK_REGION);
  cursor->time = -LV_TIME_LIMIT;
  cursor->alarm = -LV_TIME_LIMIT - 1;
  cursor->has_begun = false;
  cursor->runs_backwards = false;
  cursor->is_in_collective = false;
}

static void finish_location(OtfCursor *cursor, bool is_whole) {
  cursor->list = NULL;
  otf_finish_threads(cursor);
  otf_finish_calls(cursor, is_whole);
  otf_finish_tasks(cursor);
  otf_finish_requests(cursor);
  otf_table_clear(&cursor->meters);
  if (cursor->has_begun)
    lv_writer_cover(cursor->writer, cursor->time);
}

static void report_damage(const OtfCursor *cursor, OtfFileState state, bool is_sound) {
  const char *cause = otf_take_failure();
  if (state == OTF_FILE_MISSING)
    lv_writer_problem(
        cursor->writer, "missing_location",
        _("A location’s event file is missing, empty or unreadable; the others are read."));
  else if (state == OTF_FILE_CUT)
    lv_writer_problem(cursor->writer, "cut_event_file",
                      _("An event file is cut; its whole records are kept."));
  else if (!is_sound)
    lv_writer_problem(cursor->writer, "damaged_event_file",
                      _("An event file is damaged (%s); the records before that are kept."),
                      cursor->runs_backwards ? _("its time runs backwards or out of range")
                                             : cause);
}

static void read_location(Reading *reading, OtfCursor *cursor, OTF2_Reader *reader,
                          OtfLocation *location) {
  g_autofree char *path = dup_path(reading, location, "evt");
  cursor->location = location;
  const OtfFileCheck check =
      may_read(reading, cursor, path)
          ? otf_check_events(path, reading->session->archive.event_chunk_size)
          : (OtfFileCheck){OTF_FILE_MISSING, 0};
  const bool has_events = check.most_records > 0;
  location->definitions_state = OTF_FILE_MISSING;
  location->has_events = has_events;
  if (reader && has_events)
    location->definitions_state = read_definitions(reading, cursor, reader);
  otf_take_failure();
  if (!reading->is_first_reading)
    begin_location(cursor);
  const bool is_sound =
      !has_events || (reader && read_events(reading, cursor, reader, check.most_records));
  if (!has_events)
    advance(reading, 1);
  if (!reading->is_first_reading) {
    report_damage(cursor, check.state, is_sound);
    finish_location(cursor, is_sound && check.state == OTF_FILE_WHOLE);
  }
}

static void read_batch(size_t batch, unsigned worker, void *data) {
  Reading *reading = data;
  if (g_cancellable_is_cancelled(reading->session->load->cancellable))
    return;
  const size_t first = batch * reading->batch_size;
  const size_t end = MIN(first + reading->batch_size, reading->n_locations);
  g_autoptr(OTF2_Reader) reader = otf_archive_open(&reading->session->archive);
  if (reader) {
    for (size_t i = first; i < end; i++)
      OTF2_Reader_SelectLocation(reader, reading->locations[i]->id);
    OTF2_Reader_OpenDefFiles(reader);
    OTF2_Reader_OpenEvtFiles(reader);
  }
  for (size_t i = first; i < end; i++)
    read_location(reading, reading->cursors[worker], reader, reading->locations[i]);
}

static void read_all(Reading *reading, bool is_first_reading) {
  OTF2_EvtReaderCallbacks *callbacks = reading->callbacks = OTF2_EvtReaderCallbacks_New();
  reading->is_first_reading = is_first_reading;
  if (is_first_reading) {
    otf_listen_to_migrations(callbacks);
  } else {
    otf_listen_to_calls(callbacks);
    otf_listen_to_collectives(callbacks);
    otf_listen_to_io(callbacks);
    otf_listen_to_marks(callbacks);
    otf_listen_to_messages(callbacks);
    otf_listen_to_metrics(callbacks);
    otf_listen_to_one_sided(callbacks);
    otf_listen_to_tasks(callbacks);
    otf_listen_to_threads(callbacks);
  }
  lv_parallel_for((reading->n_locations + reading->batch_size - 1) / reading->batch_size,
                  read_batch, reading);
  OTF2_EvtReaderCallbacks_Delete(callbacks);
}

static void trace_migrations(size_t process, unsigned worker, void *data) {
  const Reading *reading = data;
  const size_t *start = &g_array_index(reading->process_starts, size_t, process);
  otf_trace_migrations(reading->session->builder, reading->locations + start[0],
                       start[1] - start[0]);
}

static void move_items(LvScratchList *to, LvScratchList *from, size_t item_size) {
  if (from->n_items > 0)
    memcpy(lv_scratch_list_extend(to, item_size, from->n_items), from->items,
           from->n_items * item_size);
  lv_scratch_list_clear(from);
}

static void settle_process(size_t process, unsigned worker, void *data) {
  const Reading *reading = data;
  const size_t *start = &g_array_index(reading->process_starts, size_t, process);
  OtfCursor *cursor = reading->cursors[worker];
  cursor->is_settling = true;
  g_auto(LvScratchList) requests = {0};
  g_auto(LvScratchList) handovers = {0};
  for (size_t i = start[0]; i < start[1]; i++) {
    OtfLocation *location = reading->locations[i];
    otf_settle_collectives(cursor, location);
    move_items(&requests, &location->loose_requests, sizeof(OtfRequest));
    move_items(&handovers, &location->handovers, sizeof(OtfHandover));
    lv_scratch_list_clear(&location->task_runs);
    lv_scratch_list_clear(&location->task_regions);
  }
  if (requests.items)
    otf_settle_requests(cursor, &requests);
  if (handovers.items)
    otf_settle_handovers(cursor, &handovers);
}

/* An archive may do without local definitions, but then for all locations. */
static void report_local_definitions(const Reading *reading, LvWriter *writer) {
  bool has_any = false;
  for (size_t i = 0; i < reading->n_locations; i++)
    has_any |= reading->locations[i]->definitions_state != OTF_FILE_MISSING;
  for (size_t i = 0; has_any && i < reading->n_locations; i++) {
    const OtfLocation *location = reading->locations[i];
    if (!location->has_events || location->definitions_state == OTF_FILE_WHOLE)
      continue;
    lv_writer_place(writer)->file = name_file(reading, location, "def");
    if (location->definitions_state == OTF_FILE_CUT)
      lv_writer_problem(
          writer, "damaged_local_definitions",
          _("A location’s definitions are cut or damaged; its names and times may be wrong."));
    else
      lv_writer_problem(
          writer, "missing_local_definitions",
          _("A location’s definitions are missing; its names and times may be wrong."));
  }
}

void otf_read_locations(OtfSession *session) {
  const unsigned n_workers = lv_parallel_n_workers();
  const OtfTable *locations = &session->definitions.locations;
  g_autofree OtfCursor **cursors = g_new(OtfCursor *, n_workers);
  g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(size_t));
  Reading reading = {
      .session = session,
      .locations = (OtfLocation **)locations->items,
      .n_locations = locations->n_items,
      .batch_size = CLAMP(locations->n_items / n_workers / BATCHES_FOR_A_WORKER, 1, MOST_IN_BATCH),
      .cursors = cursors,
      .process_starts = starts,
  };
  g_mutex_init(&reading.progress_lock);
  for (size_t i = 0; i < reading.n_locations; i++) {
    OtfLocation *location = reading.locations[i];
    location->file = name_file(&reading, location, "evt");
    if (i == 0 || location->process->owner != reading.locations[i - 1]->process->owner)
      g_array_append_val(starts, i);
  }
  g_array_append_val(starts, reading.n_locations);
  for (unsigned i = 0; i < n_workers; i++)
    cursors[i] = otf_cursor_new(session);

  if (session->definitions.has_untied_tasks) {
    read_all(&reading, true);
    lv_parallel_for(starts->len - 1, trace_migrations, &reading);
  }
  read_all(&reading, false);
  lv_parallel_for(starts->len - 1, settle_process, &reading);
  report_local_definitions(&reading, lv_builder_add_writer(session->builder));

  for (unsigned i = 0; i < n_workers; i++)
    otf_cursor_free(cursors[i]);
  g_mutex_clear(&reading.progress_lock);
}
