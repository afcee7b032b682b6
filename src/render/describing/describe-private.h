/* What the files that describe things share. */
#pragma once

#include "analysis/names.h"
#include "analysis/units.h"
#include "render/describing/describe.h"

/* What a tooltip has room for. */
#define MAX_LISTED 8
/* Where even a full description ends a list, and counts the rest. */
#define MAX_FULLY_LISTED 4096

/* A pick that is being described. */
typedef struct {
  const LvLayout *layout;
  const LvTrace *trace;
  LvPick pick;
  bool is_full;
  uint64_t count; /* of the links or events that it stands for */
  LvHit *hit;     /* has the pick's span; the describer sets its kind and title */
} LvSubject;

void lv_describe_call(const LvSubject *subject);
void lv_describe_link(const LvSubject *subject);
void lv_describe_record(const LvSubject *subject);

/* Sections of a call's description. */
void lv_describe_links_of_call(const LvSubject *subject);
void lv_describe_records_of_call(const LvSubject *subject, const LvCall *call);

void lv_describe_wait_of_call(const LvSubject *subject);

/* The steps of the layout's chain and its conclusion, as the first lines. */
void lv_describe_chain(const LvSubject *subject);

/* Takes `title`. */
LvHit *lv_hit_new(LvHitKind kind, char *title, LvId container, LvTime from, LvTime to);

/* Takes `value`. The result is valid until the next line is added. */
LvHitLine *lv_hit_add(LvHit *hit, const char *label, char *value);

/* Puts a heading before the lines from `first` on, if there are any. */
void lv_hit_head(LvHit *hit, guint first, const char *heading);

/* Counts what a list leaves out, if anything. */
void lv_hit_add_rest(LvHit *hit, uint64_t n_listed, uint64_t n_all);

/* The start and the duration, for a tooltip. */
void lv_hit_add_span(LvHit *hit, const LvLayout *layout);

LvHitLine *lv_subject_add_time(const LvSubject *subject, const char *label, LvTime time);
void lv_subject_add_span(const LvSubject *subject);
void lv_subject_add_container(const LvSubject *subject, const char *label, LvId container);
void lv_subject_add_bytes(const LvSubject *subject, const char *label, int64_t bytes);
void lv_subject_add_group(const LvSubject *subject, LvId group);
void lv_subject_add_attributes(const LvSubject *subject, LvId list);

/* A line that names a call and leads to it. Nothing for another pick. */
void lv_subject_add_call(const LvSubject *subject, const char *label, LvPick call);

static inline char *lv_dup_name(const LvTrace *trace, LvId name) {
  return lv_name_dup_display(lv_trace_string(trace, name));
}

/* The whole path, or as little of its end as tells it from its cousins. */
char *lv_dup_container(const LvTrace *trace, LvId container);
char *lv_dup_short_container(const LvTrace *trace, LvId container);

/* To a tenth of a pixel. */
char *lv_dup_time(const LvLayout *layout, LvTime time);

/* With the counter's unit; a level is in its natural reading. */
char *lv_dup_amount(const LvTrace *trace, const LvType *type, double value);
char *lv_dup_reading(const LvTrace *trace, const LvType *type, LvCounterReading reading,
                     double value);
char *lv_dup_level(const LvTrace *trace, const LvType *type, double value);
