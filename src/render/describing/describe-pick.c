/* Hands a pick to its describer. Containers and the whole trace are described here. */
#include "render/describing/describe-private.h"

#include <glib/gi18n-lib.h>

#include "model/counter-track.h"
#include "render/stepping.h"

/* Counters that never change have no row of their own in most traces. */
static void add_constants(const LvSubject *subject, const LvContainer *container) {
  const LvTrace *trace = subject->trace;
  for (LvId id = container->first_track; id < container->first_track + container->n_tracks; id++) {
    if (!subject->is_full && subject->hit->lines->len >= 2 * MAX_LISTED)
      return;
    if (trace->tracks[id].kind != LV_KIND_COUNTER || subject->layout->survey->track_varies[id])
      continue;
    const LvType *type = &trace->types[trace->tracks[id].type];
    LvCounterTrack counter;
    lv_counter_track_init(&counter, trace, &trace->tracks[id], lv_counter_natural_reading(type));
    const LvCounterRange range =
        lv_counter_track_range(&counter, trace->info.start, trace->info.end);
    g_autofree char *name = lv_dup_name(trace, type->name);
    if (range.covered > 0)
      lv_hit_add(subject->hit, name, lv_dup_level(trace, type, range.most));
  }
}

/* Each leads to its record nearest to the middle of the view. */
static void add_tracks(const LvSubject *subject, const LvContainer *container) {
  const LvTrace *trace = subject->trace;
  const guint first = subject->hit->lines->len;
  const LvTime time = lv_pick_time_in_view(subject->layout, subject->pick);
  for (LvId id = container->first_track; id < container->first_track + container->n_tracks; id++) {
    const LvTrack *track = &trace->tracks[id];
    const char *kind = track->kind == LV_KIND_STATE     ? _("States")
                       : track->kind == LV_KIND_EVENT   ? _("Events")
                       : track->kind == LV_KIND_COUNTER ? _("Counter")
                       : track->kind == LV_KIND_IO      ? _("I/O")
                                                        : _("Collectives");
    lv_hit_add(subject->hit, kind, lv_dup_name(trace, trace->types[track->type].name))->target =
        lv_pick_near(trace, track, time, LV_INNERMOST);
  }
  lv_hit_head(subject->hit, first, _("Records"));
}

static void add_children(const LvSubject *subject, const LvContainer *container) {
  const LvTrace *trace = subject->trace;
  const guint first = subject->hit->lines->len;
  uint64_t n_children = 0;
  for (LvId id = container->first_child; id != LV_NONE; id = trace->containers[id].next_sibling) {
    if (n_children++ >= MAX_FULLY_LISTED)
      continue;
    g_autofree char *type = lv_dup_name(trace, trace->types[trace->containers[id].type].name);
    lv_hit_add(subject->hit, type, lv_dup_name(trace, trace->containers[id].name))->target =
        lv_pick_container(id);
  }
  lv_hit_add_rest(subject->hit, MAX_FULLY_LISTED, n_children);
  lv_hit_head(subject->hit, first, _("Members"));
}

static void describe_container(const LvSubject *subject) {
  const LvTrace *trace = subject->trace;
  const LvContainer *container = &trace->containers[subject->pick.container];
  LvHit *hit = subject->hit;
  hit->kind = LV_HIT_CONTAINER;
  hit->title = lv_dup_container(trace, subject->pick.container);
  lv_hit_add(hit, _("Type"), lv_dup_name(trace, trace->types[container->type].name));
  if (subject->is_full && container->depth > 1)
    lv_subject_add_container(subject, _("Within"), container->parent);
  if (container->n_descendants > 0)
    lv_hit_add(hit, _("Containers within"), lv_format_count(container->n_descendants));
  lv_subject_add_span(subject);
  lv_subject_add_attributes(subject, container->attributes);
  add_constants(subject, container);
  if (subject->is_full) {
    add_tracks(subject, container);
    add_children(subject, container);
  }
}

static void describe_trace(const LvSubject *subject) {
  const LvTrace *trace = subject->trace;
  const LvTraceInfo *info = &trace->info;
  LvHit *hit = subject->hit;
  hit->kind = LV_HIT_TRACE;
  hit->title = g_strdup(_("Trace"));
  hit->from = info->start;
  hit->to = info->end;
  lv_hit_add(hit, _("File"), lv_name_dup_printable(trace->file_text));
  lv_hit_add(hit, _("Format"), lv_dup_name(trace, info->format));
  lv_subject_add_span(subject);
  guint first = hit->lines->len;
  lv_subject_add_attributes(subject, info->properties);
  lv_hit_head(hit, first, _("Attributes"));

  const uint64_t n_messages = info->links[LV_LINK_MESSAGE].series.n_rows;
  const struct {
    const char *label;
    uint64_t count;
  } counts[] = {
      {_("Containers"), trace->n_containers - 1},
      {_("States"), info->n_states},
      {_("Messages"), n_messages},
      {_("Other links"), info->n_links - n_messages},
      {_("Events"), info->n_events},
      {_("Counter samples"), info->n_samples},
      {_("Records"), info->n_records},
  };
  first = hit->lines->len;
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
    if (counts[i].count > 0)
      lv_hit_add(hit, counts[i].label, lv_format_count(counts[i].count));
  lv_hit_head(hit, first, _("Contents"));
}

static LvHit *describe(const LvLayout *layout, LvPick pick, LvDetail detail, uint64_t count) {
  static void (*const describers[])(const LvSubject *) = {
      [LV_PICK_NOTHING] = describe_trace, [LV_PICK_CONTAINER] = describe_container,
      [LV_PICK_CALL] = lv_describe_call,  [LV_PICK_RECORD] = lv_describe_record,
      [LV_PICK_LINK] = lv_describe_link,
  };
  LvHit *hit = lv_hit_new(LV_HIT_TRACE, NULL, pick.container, 0, 0);
  hit->pick = pick;
  lv_pick_span(layout->trace, pick, &hit->from, &hit->to);
  const LvSubject subject = {layout, layout->trace, pick, detail == LV_DESCRIBE_FULLY, count, hit};
  if (subject.is_full && layout->overlays.chain)
    lv_describe_chain(&subject);
  const guint first = hit->lines->len;
  describers[pick.kind](&subject);
  if (first > 0)
    lv_hit_head(hit, first, hit->title);
  return hit;
}

LvHit *lv_describe_pick(const LvLayout *layout, LvPick pick, LvDetail detail) {
  return describe(layout, pick, detail, 1);
}

LvHit *lv_describe_first_of(const LvLayout *layout, LvPick pick, uint64_t count) {
  return describe(layout, pick, LV_DESCRIBE_BRIEFLY, count);
}
