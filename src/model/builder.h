/* What readers fill. Readers only decode: the builder nests states, orders records, pairs link
 * halves and counts problems.
 *
 * Threads: any thread may call the lv_builder_ functions. A writer, and likewise a track, is used
 * by one thread at a time. All times lie within ±LV_TIME_LIMIT. */
#pragma once

#include "definitions.h"

typedef struct LvBuilder LvBuilder;
typedef struct LvWriter LvWriter;
typedef struct LvTrackWriter LvTrackWriter;

/* Definitions */

/* `format` is the name that `loomview-cli info` prints. The default is the reader's name. */
void lv_builder_set_format(LvBuilder *builder, const char *format);

/* The default is nanoseconds. `dump` prints times in the file unit. */
void lv_builder_set_clock(LvBuilder *builder, int64_t ticks_per_second,
                          int64_t ticks_per_file_unit);

void lv_builder_set_property(LvBuilder *builder, const char *name, const char *text);

/* Equal bytes give the same id, without a lock if they are known. A negative `length` means up to
 * the NUL. */
LvId lv_builder_string(LvBuilder *builder, const char *text, gssize length);
/* The same for many at once, which is faster where a trace has very many. */
void lv_builder_strings(LvBuilder *builder, const char *const *texts, const size_t *lengths,
                        size_t count, LvId *ids);

/* The string's text, as valid UTF-8. */
const char *lv_builder_text(LvBuilder *builder, LvId string);

/* Equal lists give the same id. */
LvId lv_builder_attributes(LvBuilder *builder, const LvAttribute *attributes, size_t n_attributes);

LvId lv_builder_add_type(LvBuilder *builder, const LvType *type);

/* For what only the records reveal. The kind must stay. */
void lv_builder_update_type(LvBuilder *builder, LvId id, const LvType *type);

LvId lv_builder_add_value(LvBuilder *builder, const LvValue *value);

/* A communicator or team, with its member containers in order of rank. */
LvId lv_builder_add_group(LvBuilder *builder, LvId name, const LvId *members, size_t n_members);

/* The start of a container that is there from the trace's beginning. */
#define LV_FROM_THE_START INT64_MIN

LvId lv_builder_add_container(LvBuilder *builder, LvId parent, LvId type, LvId name, LvTime start,
                              LvId attributes);

/* For a format in which records may come late: sorting them is then no problem to report. */
void lv_builder_expect_disorder(LvBuilder *builder);

/* For a format that gives a link's times but not its calls: in the end, each moment of each link
 * gets the tie of the call that fits it best. */
void lv_builder_infer_link_ties(LvBuilder *builder);

#define LV_SHORT_WALK 1000

bool lv_builder_admits_long_walk(LvBuilder *builder, uint64_t n_calls);

/* For a record that has the reader search or enter `n_calls` calls, so that a small file cannot
 * take depth times records. Once it is false, the trace is refused. */
static inline bool lv_builder_admits_walk(LvBuilder *builder, uint64_t n_calls) {
  return G_LIKELY(n_calls <= LV_SHORT_WALK) || lv_builder_admits_long_walk(builder, n_calls);
}

/* Forgets everything, for a reader that has to start again. Its writers and tracks are gone. */
void lv_builder_reset(LvBuilder *builder);

/* Writers and problems */

/* Where the record at hand comes from. */
typedef struct {
  LvId file;     /* a string */
  uint64_t line; /* from 1, or 0 in a binary file */
} LvPlace;

/* The builder owns it. */
LvWriter *lv_builder_add_writer(LvBuilder *builder);

/* The reader keeps this up to date, and problems are reported there. */
LvPlace *lv_writer_place(LvWriter *writer);

/* Counts a problem. `kind` is a string literal in snake case; the translated message, which says
 * what was wrong and what was done about it, is kept for the first of a kind. */
void lv_writer_problem(LvWriter *writer, const char *kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

bool lv_writer_has_problem(LvWriter *writer, const char *kind);

/* Makes the trace last at least until, and begin no later than, `time`. */
void lv_writer_cover(LvWriter *writer, LvTime time);

/* Ends a container and all below it, with their states and counters. No other thread may be
 * writing to their tracks. Whatever is never ended lasts until the trace's end. */
void lv_writer_end_container(LvWriter *writer, LvId container, LvTime time);

/* Finds or makes a container's track of one type. It takes a lock, so keep the result. Records may
 * come in any order: a track that steps back is sorted, stably, in the end. */
LvTrackWriter *lv_writer_track(LvWriter *writer, LvId container, LvId type);

/* A hint that a record for `track` comes soon. With thousands of tracks, most of a record's cost is
 * waiting for memory. It helps most some records after a prefetch of the track itself. */
void lv_track_writer_prefetch(const LvTrackWriter *track);
/* The same for a state that is entered soon. It pays with thousands of values. */
void lv_writer_prefetch_value(const LvWriter *writer, LvId value);

/* States: a track takes either steps or intervals. */

void lv_writer_push(LvWriter *writer, LvTrackWriter *track, LvTime time, LvId value,
                    LvId attributes);
void lv_writer_pop(LvWriter *writer, LvTrackWriter *track, LvTime time, LvId attributes);

/* Replaces the attributes of the last step, which there must be. */
void lv_writer_amend_step(LvWriter *writer, LvTrackWriter *track, LvId attributes);

/* Both close the whole stack. */
void lv_writer_set(LvWriter *writer, LvTrackWriter *track, LvTime time, LvId value,
                   LvId attributes);
void lv_writer_reset(LvWriter *writer, LvTrackWriter *track, LvTime time);

/* The end of an interval that lasts as long as its container. */
#define LV_STILL_OPEN INT64_MAX

/* A state with both ends known, `end` not before `begin`. One that lies within another nests in
 * it. `depth`, from 0, settles the nesting of zero-length states; it may be LV_UNKNOWN. */
void lv_writer_interval(LvWriter *writer, LvTrackWriter *track, LvTime begin, LvTime end, int depth,
                        LvId value, LvId attributes);

/* `time`, placed after the steps that `track` has had so far. `track` may be NULL. */
LvMoment lv_track_writer_moment(const LvTrackWriter *track, LvTime time);

/* Counters */

/* For a type of doubles. Updates at one time collapse into the last result. */
void lv_writer_set_level(LvWriter *writer, LvTrackWriter *track, LvTime time, double level);
void lv_writer_add_level(LvWriter *writer, LvTrackWriter *track, LvTime time, double change);

/* Lets a further counter `type` share the times of `track`, whose own type is member 0. Returns
 * its member number, or LV_NONE if the track is full. */
uint32_t lv_writer_add_member(LvWriter *writer, LvTrackWriter *track, LvId type);

/* One reading: `samples[n]` is used for each member n whose bit is set in `present`. */
void lv_writer_sample(LvWriter *writer, LvTrackWriter *track, LvTime time, uint64_t present,
                      const LvNumber *samples);

/* Other records */

/* `value` is a value's id, or a number's bits where the type has numbers. */
void lv_writer_event(LvWriter *writer, LvTrackWriter *track, LvTime time, int64_t value,
                     LvId attributes);

/* `track` belongs to the member as the group lists it. */
void lv_writer_collective(LvWriter *writer, LvTrackWriter *track, const LvCollective *collective);

void lv_writer_io(LvWriter *writer, LvTrackWriter *track, const LvIoOperation *operation);

/* Links */

void lv_writer_link(LvWriter *writer, LvLinkClass link_class, const LvLink *link);

/* Halves with equal keys pair up, oldest first. */
typedef struct {
  uint64_t words[3];
} LvLinkKey;

/* A link takes its class, value, owner and group from the sending half, and size and tag from
 * whichever knows them. */
typedef struct {
  LvLinkKey key;
  LvLinkEnd end;
  bool is_send;
  LvLinkClass link_class;
  LvId value;
  LvId owner;
  LvId group;
  int64_t size;
  int64_t tag;
} LvLinkHalf;

/* Pairs it at once with a half that this writer was given. */
void lv_writer_link_half(LvWriter *writer, const LvLinkHalf *half);
/* A hint that halves with these keys come soon. It pays where thousands wait at a time. */
void lv_writer_prefetch_links(const LvWriter *writer, const LvLinkKey *keys, size_t n_keys);

/* For readers that go container by container, on any number of writers. Halves may come in any
 * order; they are paired in the end, each key's in order of `end.begun`. */
void lv_writer_defer_link_half(LvWriter *writer, const LvLinkHalf *half);
