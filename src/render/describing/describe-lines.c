/* The lines that descriptions are made of. */
#include "render/describing/describe-private.h"

#include <glib/gi18n-lib.h>

#include "model/counter-track.h"

#define KIB 1024

static void clear_line(void *data) {
  LvHitLine *line = data;
  g_free(line->label);
  g_free(line->value);
  g_free(line->source_file);
}

LvHit *lv_hit_new(LvHitKind kind, char *title, LvId container, LvTime from, LvTime to) {
  LvHit *hit = g_new(LvHit, 1);
  *hit = (LvHit){.kind = kind, .container = container, .from = from, .to = to};
  hit->title = title;
  hit->lines = g_array_new(FALSE, FALSE, sizeof(LvHitLine));
  hit->links = g_array_new(FALSE, FALSE, sizeof(LvLink));
  g_array_set_clear_func(hit->lines, clear_line);
  return hit;
}

LvHitLine *lv_hit_add(LvHit *hit, const char *label, char *value) {
  LvHitLine line = {.label = g_strdup(label)};
  line.value = value;
  g_array_append_val(hit->lines, line);
  return &g_array_index(hit->lines, LvHitLine, hit->lines->len - 1);
}

void lv_hit_head(LvHit *hit, guint first, const char *heading) {
  if (first == hit->lines->len)
    return;
  const LvHitLine line = {.label = g_strdup(heading)};
  g_array_insert_val(hit->lines, first, line);
}

void lv_hit_add_rest(LvHit *hit, uint64_t n_listed, uint64_t n_all) {
  if (n_all > n_listed)
    lv_hit_add(hit, _("Not listed"), lv_format_count(n_all - n_listed));
}

char *lv_dup_container(const LvTrace *trace, LvId container) {
  g_autofree char *path = lv_trace_dup_container_path(trace, container);
  return container == LV_ROOT ? g_strdup(_("All")) : lv_name_dup_printable(path);
}

/* Threads are named alike in all processes, such as "Master thread". */
static bool has_namesake_cousin(const LvTrace *trace, const LvContainer *container) {
  const LvContainer *parent = &trace->containers[container->parent];
  if (parent->parent == LV_NONE)
    return false;
  LvId uncle = trace->containers[parent->parent].first_child;
  if (uncle == container->parent)
    uncle = parent->next_sibling;
  if (uncle == LV_NONE)
    return parent->n_descendants == 1;
  for (LvId cousin = trace->containers[uncle].first_child; cousin != LV_NONE;
       cousin = trace->containers[cousin].next_sibling)
    if (trace->containers[cousin].name == container->name)
      return true;
  return false;
}

char *lv_dup_short_container(const LvTrace *trace, LvId container) {
  const LvContainer *own = &trace->containers[container];
  if (own->depth < 2)
    return lv_dup_container(trace, container);
  g_autofree char *name = lv_dup_name(trace, own->name);
  g_autofree char *parent = lv_dup_name(trace, trace->containers[own->parent].name);
  return has_namesake_cousin(trace, own) ? g_strconcat(parent, "/", name, NULL) : g_strdup(name);
}

char *lv_dup_time(const LvLayout *layout, LvTime time) {
  return lv_format_time(layout->trace, time, (LvTime)(0.1 / layout->columns_per_tick));
}

char *lv_dup_amount(const LvTrace *trace, const LvType *type, double value) {
  g_autofree char *unit = lv_name_dup_printable(lv_trace_string(trace, type->unit));
  return g_strdup_printf(ABS(value) < 1e9 || ABS(value) >= 1e18 ? "%'.9g%s%s" : "%'.0f%s%s", value,
                         *unit != '\0' ? " " : "", unit);
}

char *lv_dup_reading(const LvTrace *trace, const LvType *type, LvCounterReading reading,
                     double value) {
  g_autofree char *amount = lv_dup_amount(trace, type, value);
  return g_strconcat(amount, reading == LV_READING_RATE ? "/s" : "", NULL);
}

char *lv_dup_level(const LvTrace *trace, const LvType *type, double value) {
  return lv_dup_reading(trace, type, lv_counter_natural_reading(type), value);
}

void lv_hit_add_span(LvHit *hit, const LvLayout *layout) {
  lv_hit_add(hit, _("Start"), lv_dup_time(layout, hit->from));
  lv_hit_add(hit, _("Duration"), lv_format_duration(layout->trace, hit->to - hit->from));
}

LvHitLine *lv_subject_add_time(const LvSubject *subject, const char *label, LvTime time) {
  return lv_hit_add(subject->hit, label,
                    subject->is_full ? lv_format_exact_time(subject->trace, time)
                                     : lv_dup_time(subject->layout, time));
}

void lv_subject_add_span(const LvSubject *subject) {
  LvHit *hit = subject->hit;
  lv_subject_add_time(subject, _("Start"), hit->from);
  if (subject->is_full)
    lv_subject_add_time(subject, _("End"), hit->to);
  lv_hit_add(hit, _("Duration"), lv_format_duration(subject->trace, hit->to - hit->from));
}

void lv_subject_add_container(const LvSubject *subject, const char *label, LvId container) {
  lv_hit_add(subject->hit, label, lv_dup_container(subject->trace, container))->target =
      lv_pick_container(container);
}

void lv_subject_add_bytes(const LvSubject *subject, const char *label, int64_t bytes) {
  if (bytes < 0)
    return;
  g_autofree char *rounded = lv_format_bytes(bytes);
  g_autofree char *exact = lv_format_count(bytes);
  lv_hit_add(subject->hit, label,
             subject->is_full && bytes >= KIB ? g_strdup_printf("%s (%s B)", rounded, exact)
                                              : g_strdup(rounded));
}

void lv_subject_add_group(const LvSubject *subject, LvId group) {
  if (group != LV_NONE && subject->trace->groups[group].name != LV_EMPTY_STRING)
    lv_hit_add(subject->hit, _("Communicator"),
               lv_dup_name(subject->trace, subject->trace->groups[group].name));
}

void lv_subject_add_call(const LvSubject *subject, const char *label, LvPick call) {
  if (call.kind != LV_PICK_CALL)
    return;
  const LvTrace *trace = subject->trace;
  const LvId value = trace->paths[lv_pick_get_call(trace, call).path].value;
  lv_hit_add(subject->hit, label, lv_dup_name(trace, trace->values[value].name))->target = call;
}

/* "file" and "line" become "file:line", the form that other attributes have. */
static char *dup_place(const LvTrace *trace, const LvAttribute *file, const LvAttribute *line) {
  g_autofree char *name = lv_trace_dup_attribute_text(trace, file);
  g_autofree char *number = line ? lv_trace_dup_attribute_text(trace, line) : NULL;
  return g_strjoin(":", name, number, NULL);
}

/* Makes the line lead to the source if `text` is like "solver.c:12". */
static bool link_to_source(LvHitLine *line, const char *text) {
  const char *colon = strrchr(text, ':');
  guint64 number = 0;
  const char *dot = colon ? g_strrstr_len(text, colon - text, ".") : NULL;
  if (!dot || !g_ascii_isalpha(dot[1]) ||
      !g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT32, &number, NULL))
    return false;
  line->source_file = g_strndup(text, colon - text);
  line->source_line = number;
  return true;
}

void lv_subject_add_attributes(const LvSubject *subject, LvId list) {
  const LvTrace *trace = subject->trace;
  const LvAttribute *file = lv_trace_find_attribute(trace, list, "file");
  const LvAttribute *number = file ? lv_trace_find_attribute(trace, list, "line") : NULL;
  size_t n_attributes = 0;
  const LvAttribute *attributes = lv_trace_attributes(trace, list, &n_attributes);
  for (size_t i = 0; i < MIN(n_attributes, subject->is_full ? SIZE_MAX : MAX_LISTED); i++) {
    const LvAttribute *attribute = &attributes[i];
    if (number && attribute == number)
      continue;
    const bool is_source = number && attribute == file;
    g_autofree char *name = is_source ? g_strdup(_("Source")) : lv_dup_name(trace, attribute->name);
    g_autofree char *text =
        is_source ? dup_place(trace, file, number) : lv_trace_dup_attribute_text(trace, attribute);
    /* Callers are symbols; other text must stay as it was recorded. */
    const bool is_symbol = g_str_has_prefix(name, "caller") && !g_str_has_suffix(name, "line");
    LvHitLine *line = lv_hit_add(
        subject->hit, name, is_symbol ? lv_name_dup_display(text) : lv_name_dup_printable(text));
    if (!link_to_source(line, text) && file && attribute == file)
      line->source_file = lv_trace_dup_attribute_text(trace, file);
  }
}
