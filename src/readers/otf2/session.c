#include "session.h"

#include "communicators.h"
#include "containers.h"
#include "metrics.h"
#include "regions.h"
#include "requests.h"
#include "tasks.h"

static const struct {
  const char *name;
  LvKind kind;
} TRACKS[OTF_N_TRACKS] = {
    [OTF_TRACK_REGION] = {"Region", LV_KIND_STATE},
    [OTF_TRACK_COLLECTIVE] = {"Collective", LV_KIND_COLLECTIVE},
    [OTF_TRACK_TEAM] = {"Team", LV_KIND_COLLECTIVE},
    [OTF_TRACK_FORK] = {"Fork", LV_KIND_COLLECTIVE},
    [OTF_TRACK_IO] = {"I/O", LV_KIND_IO},
    [OTF_TRACK_EVENT] = {"Event", LV_KIND_EVENT},
    [OTF_TRACK_THREAD_CREATE] = {"Thread create", LV_KIND_EVENT},
    [OTF_TRACK_THREAD_BEGIN] = {"Thread begin", LV_KIND_EVENT},
    [OTF_TRACK_THREAD_END] = {"Thread end", LV_KIND_EVENT},
    [OTF_TRACK_THREAD_WAIT] = {"Thread wait", LV_KIND_EVENT},
    [OTF_TRACK_TASK_CREATE] = {"Task create", LV_KIND_EVENT},
    [OTF_TRACK_TASK_SWITCH] = {"Task switch", LV_KIND_EVENT},
    [OTF_TRACK_TASK_COMPLETE] = {"Task complete", LV_KIND_EVENT},
    [OTF_TRACK_LOCK_ACQUIRE] = {"Lock acquire", LV_KIND_EVENT},
    [OTF_TRACK_LOCK_RELEASE] = {"Lock release", LV_KIND_EVENT},
};

/* Types order a container's tracks, so none is left for the first thread that needs it. */
static void define_types(OtfSession *session) {
  for (OtfTrack track = 0; track < OTF_N_TRACKS; track++)
    session->types[track] = lv_builder_add_type(
        session->builder,
        &(LvType){.kind = TRACKS[track].kind,
                  .name = lv_builder_string(session->builder, TRACKS[track].name, -1),
                  .parent = session->location_type,
                  .has_numbers = track > OTF_TRACK_EVENT,
                  .number = LV_NUMBER_UNSIGNED});
}

static LvId find_link_type(OtfSession *session, const char *text) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->lock);
  const LvId name = lv_builder_string(session->builder, text, -1);
  const LvId *known = otf_table_get(&session->link_types, name);
  if (known)
    return *known;
  const LvId type = lv_builder_add_type(
      session->builder, &(LvType){.kind = LV_KIND_LINK, .name = name, .parent = LV_ROOT});
  otf_table_add(&session->link_types, name, &type, sizeof type);
  return type;
}

static LvId find_value(OtfSession *session, LvId type, const char *text) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->lock);
  const LvId name = lv_builder_string(session->builder, text, -1);
  const uint64_t key = (uint64_t)type << 32 | name;
  const LvId *known = otf_table_get(&session->values, key);
  if (known)
    return *known;
  const LvId value = lv_builder_add_value(session->builder, &(LvValue){.type = type, .name = name});
  otf_table_add(&session->values, key, &value, sizeof value);
  return value;
}

void otf_session_define(OtfSession *session) {
  OtfDefinitions *definitions = &session->definitions;
  otf_assign_ranks(definitions);
  session->location_type = otf_define_containers(definitions);
  otf_define_communicators(definitions, session->load->cancellable);
  define_types(session);
  otf_define_regions(definitions, session->types[OTF_TRACK_REGION]);
  session->message_value = find_value(session, find_link_type(session, "Message"), "Message");
  session->meters = otf_meters_new(session);
}

void otf_session_clear(OtfSession *session) {
  g_clear_pointer(&session->meters, otf_meters_free);
  otf_table_clear(&session->link_types);
  otf_table_clear(&session->values);
  otf_definitions_clear(&session->definitions);
  otf_archive_clear(&session->archive);
  g_mutex_clear(&session->lock);
}

OtfCursor *otf_cursor_new(OtfSession *session) {
  /* Aligned, so that the cursors of two threads share no cache line. */
  OtfCursor *cursor = g_aligned_alloc0(1, sizeof *cursor, 64);
  cursor->session = session;
  cursor->definitions = &session->definitions;
  cursor->time_zero = session->definitions.time_zero;
  cursor->writer = lv_builder_add_writer(session->builder);
  cursor->parameters = g_array_new(FALSE, FALSE, sizeof(LvAttribute));
  cursor->attributes = g_array_new(FALSE, FALSE, sizeof(LvAttribute));
  cursor->context = g_ptr_array_new();
  cursor->teams = g_array_new(FALSE, FALSE, sizeof(LvCollective));
  cursor->forks = g_array_new(FALSE, FALSE, sizeof(LvCollective));
  cursor->requests = otf_requests_new();
  otf_tasks_init(cursor);
  return cursor;
}

void otf_cursor_free(OtfCursor *cursor) {
  g_array_unref(cursor->parameters);
  g_array_unref(cursor->attributes);
  g_ptr_array_unref(cursor->context);
  g_array_unref(cursor->teams);
  g_array_unref(cursor->forks);
  g_array_unref(cursor->tasks);
  g_hash_table_unref(cursor->suspended);
  otf_requests_free(cursor->requests);
  otf_table_clear(&cursor->known);
  g_free(cursor->frames);
  g_aligned_free(cursor);
}

LvTrackWriter *otf_track(OtfCursor *cursor, OtfLocation *location, OtfTrack track) {
  if (G_UNLIKELY(!location->tracks[track]))
    location->tracks[track] =
        lv_writer_track(cursor->writer, location->container, cursor->session->types[track]);
  return location->tracks[track];
}

/* The linker may merge equal literals, so a key also tells what the text is used for. */
enum {
  AS_LINK = OTF_N_TRACKS,
  AS_STRING
};

static uint64_t key_of(const char *literal, unsigned use) {
  return (uint64_t)(uintptr_t)literal << 8 | use;
}

static LvId remember(OtfCursor *cursor, uint64_t key, LvId id) {
  otf_table_add(&cursor->known, key, &id, sizeof id);
  return id;
}

LvId otf_literal(OtfCursor *cursor, const char *text) {
  const uint64_t key = key_of(text, AS_STRING);
  const LvId *known = otf_table_get(&cursor->known, key);
  return known ? *known
               : remember(cursor, key, lv_builder_string(cursor->session->builder, text, -1));
}

LvId otf_value(OtfCursor *cursor, OtfTrack track, const char *name) {
  OtfSession *session = cursor->session;
  const uint64_t key = key_of(name, track);
  const LvId *known = otf_table_get(&cursor->known, key);
  return known ? *known : remember(cursor, key, find_value(session, session->types[track], name));
}

LvId otf_link_value(OtfCursor *cursor, const char *type_name, const char *name) {
  OtfSession *session = cursor->session;
  const uint64_t key = key_of(name, AS_LINK);
  const LvId *known = otf_table_get(&cursor->known, key);
  return known
             ? *known
             : remember(cursor, key, find_value(session, find_link_type(session, type_name), name));
}
