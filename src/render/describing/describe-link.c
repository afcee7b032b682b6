/* A link, and the links of a call. */
#include "render/describing/describe-private.h"

#include <glib/gi18n-lib.h>

#include "render/call-links.h"

/* A tooltip's limit on the search for a long call's messages. */
#define MAX_BRIEF_BLOCKS 8192
/* More arrows than this would bury the states that an enclosing call holds. */
#define MAX_ENCLOSED_ARROWS 256

static char *dup_title(const LvSubject *subject, const LvLink *link) {
  const uint64_t count = subject->count;
  const bool is_message = subject->pick.link_class == LV_LINK_MESSAGE;
  g_autofree char *number = lv_format_count(count);
  if (count > 1 && is_message)
    return g_strdup_printf(ngettext("First of %s message", "First of %s messages", count), number);
  if (count > 1)
    return g_strdup_printf(ngettext("First of %s link", "First of %s links", count), number);
  return is_message ? g_strdup(_("Message"))
                    : lv_dup_name(subject->trace, subject->trace->values[link->value].name);
}

static void add_payload(const LvSubject *subject, const LvLink *link) {
  const LvTime flight = link->receive.done.time - link->send.begun.time;
  LvHit *hit = subject->hit;
  lv_hit_add(hit, flight < 0 ? _("Arrives before it is sent, by") : _("Duration"),
             lv_format_duration(subject->trace, ABS(flight)));
  lv_subject_add_bytes(subject, _("Size"), link->size);
  if (link->size > 0 && flight > 0)
    lv_hit_add(hit, _("Bandwidth"),
               lv_format_bandwidth((double)link->size / lv_trace_seconds(subject->trace, flight)));
  if (link->tag != LV_UNKNOWN)
    lv_hit_add(hit, _("Tag"), g_strdup_printf("%" G_GINT64_FORMAT, link->tag));
  lv_subject_add_group(subject, link->group);
}

/* The moment of an end that the arrow does not show, and its call if that is another. */
static void add_other_edge(const LvSubject *subject, const LvLinkEnd *end, LvEdge edge,
                           LvPick shown) {
  const bool is_posting = edge == LV_EDGE_BEGINS;
  const LvMoment moment = is_posting ? end->begun : end->done;
  if (end->begun.time == end->done.time && end->begun.tie == end->done.tie)
    return;
  const LvPick call = lv_pick_at_moment(subject->trace, end->container, moment, edge);
  lv_subject_add_time(subject, is_posting ? _("Posted") : _("Completed"), moment.time);
  if (!lv_pick_equal(call, shown))
    lv_subject_add_call(subject, is_posting ? _("Posted in") : _("Completed in"), call);
}

void lv_describe_link(const LvSubject *subject) {
  const LvTrace *trace = subject->trace;
  const LvLink link = lv_pick_get_link(trace, subject->pick);
  LvHit *hit = subject->hit;
  hit->kind = LV_HIT_LINK;
  hit->title = dup_title(subject, &link);
  hit->back = lv_pick_sender(trace, &link);
  hit->forward = lv_pick_receiver(trace, &link);
  g_array_append_val(hit->links, link);
  lv_hit_add(hit, _("From"), lv_dup_container(trace, link.send.container))->target = hit->back;
  lv_hit_add(hit, _("To"), lv_dup_container(trace, link.receive.container))->target = hit->forward;
  lv_subject_add_time(subject, _("Sent"), link.send.begun.time);
  if (subject->is_full)
    lv_subject_add_time(subject, _("Received"), link.receive.done.time);
  add_payload(subject, &link);
  if (!subject->is_full) {
    lv_subject_add_attributes(subject, link.send.attributes);
    return;
  }
  const LvValue *value = &trace->values[link.value];
  lv_hit_add(hit, _("Type"), lv_dup_name(trace, trace->types[value->type].name));
  lv_hit_add(hit, _("Label"), lv_dup_name(trace, value->name));

  guint first = hit->lines->len;
  lv_subject_add_call(subject, _("Call"), hit->back);
  add_other_edge(subject, &link.send, LV_EDGE_COMPLETES, hit->back);
  lv_subject_add_attributes(subject, link.send.attributes);
  lv_hit_head(hit, first, _("Sender"));
  first = hit->lines->len;
  lv_subject_add_call(subject, _("Call"), hit->forward);
  add_other_edge(subject, &link.receive, LV_EDGE_BEGINS, hit->forward);
  lv_subject_add_attributes(subject, link.receive.attributes);
  lv_hit_head(hit, first, _("Receiver"));
}

static LvLink get_link(const LvSubject *subject, LvLinkClass link_class, uint64_t row) {
  return lv_pick_get_link(subject->trace, (LvPick){.link_class = link_class, .row = row});
}

/* The peer leads to the call at the other end, and the line under it to the link. */
static void add_peer(const LvSubject *subject, LvLinkClass link_class, uint64_t row, bool is_sent,
                     const char *label) {
  const LvTrace *trace = subject->trace;
  const LvLink link = get_link(subject, link_class, row);
  const LvPick peer = is_sent ? lv_pick_receiver(trace, &link) : lv_pick_sender(trace, &link);
  lv_hit_add(subject->hit, label, lv_dup_short_container(trace, peer.container))->target = peer;

  g_autofree char *size = link.size >= 0 ? lv_format_bytes(link.size) : NULL;
  g_autofree char *tag = g_strdup_printf(_("tag %lld"), (long long)link.tag);
  g_autofree char *flight =
      lv_format_duration(trace, link.receive.done.time - link.send.begun.time);
  GString *text = g_string_new(NULL);
  if (size)
    g_string_append_printf(text, "%s, ", size);
  if (link.tag != LV_UNKNOWN)
    g_string_append_printf(text, "%s, ", tag);
  g_string_append(text, flight);
  g_autofree char *name = link_class == LV_LINK_MESSAGE
                              ? g_strdup(_("Message"))
                              : lv_dup_name(trace, trace->values[link.value].name);
  LvHitLine *line = lv_hit_add(subject->hit, name, g_string_free(text, FALSE));
  line->target = lv_pick_link(trace, link_class, row);
  line->target.container = subject->pick.container;
}

/* The key link comes first: it is the one that stepping follows. */
static void list_ends(const LvSubject *subject, LvLinkClass link_class, const LvCallEnds *ends,
                      bool is_sent) {
  if (ends->count == 0)
    return;
  LvHit *hit = subject->hit;
  const guint first = hit->lines->len;
  if (ends->count > 1) {
    lv_hit_add(hit, _("Count"), lv_format_count(ends->count));
    lv_subject_add_bytes(subject, _("Total size"),
                         ends->bytes > 0 ? (int64_t)ends->bytes : LV_UNKNOWN);
  }
  const char *label = is_sent ? _("To") : _("From");
  add_peer(subject, link_class, ends->key_row, is_sent,
           ends->count == 1 ? label
           : is_sent        ? _("First to")
                            : _("Last from"));
  uint64_t n_listed = 1;
  for (guint i = 0; i < ends->rows->len; i++)
    if (g_array_index(ends->rows, uint64_t, i) != ends->key_row) {
      add_peer(subject, link_class, g_array_index(ends->rows, uint64_t, i), is_sent, label);
      n_listed++;
    }
  lv_hit_add_rest(hit, n_listed, ends->count);
  if (link_class == LV_LINK_MESSAGE)
    lv_hit_head(hit, first, is_sent ? _("Sent") : _("Received"));
  else
    lv_hit_head(hit, first, is_sent ? _("Outgoing Links") : _("Incoming Links"));

  const LvLink key = get_link(subject, link_class, ends->key_row);
  LvPick *next = is_sent ? &hit->forward : &hit->back;
  if (next->kind == LV_PICK_NOTHING)
    *next = is_sent ? lv_pick_receiver(subject->trace, &key) : lv_pick_sender(subject->trace, &key);
}

static void keep_arrows(const LvSubject *subject, LvLinkClass link_class,
                        const LvCallLinks *found) {
  const LvCall call = lv_pick_get_call(subject->trace, subject->pick);
  if (call.end_row > call.begin_row + 1 &&
      found->sent.count + found->received.count > MAX_ENCLOSED_ARROWS)
    return;
  const GArray *lists[] = {found->sent.rows, found->received.rows};
  for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
    for (guint i = 0; i < lists[list]->len; i++) {
      const LvLink link = get_link(subject, link_class, g_array_index(lists[list], uint64_t, i));
      if (subject->is_full ||
          lv_view_shows_link(subject->layout->view, subject->trace, link_class, &link))
        g_array_append_val(subject->hit->links, link);
    }
}

static void count_messages(const LvSubject *subject) {
  g_auto(LvCallLinks) found = lv_call_links_find(subject->trace, subject->pick, LV_LINK_MESSAGE,
                                                 MAX_ENCLOSED_ARROWS, MAX_BRIEF_BLOCKS);
  if (found.sent.count + found.received.count == 0)
    return;
  g_autofree char *count = lv_format_count(found.sent.count + found.received.count);
  lv_hit_add(subject->hit, _("Messages"),
             found.is_complete ? g_strdup(count) : g_strdup_printf(_("at least %s"), count));
  keep_arrows(subject, LV_LINK_MESSAGE, &found);
}

void lv_describe_links_of_call(const LvSubject *subject) {
  if (!subject->is_full) {
    if (subject->layout->view->shows_messages)
      count_messages(subject);
    return;
  }
  for (LvLinkClass link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++) {
    g_auto(LvCallLinks) found =
        lv_call_links_find(subject->trace, subject->pick, link_class, MAX_FULLY_LISTED, UINT64_MAX);
    list_ends(subject, link_class, &found.received, false);
    list_ends(subject, link_class, &found.sent, true);
    keep_arrows(subject, link_class, &found);
  }
}
