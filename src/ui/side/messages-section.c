#include "ui/side/messages-section.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "ui/feedback.h"
#include "ui/side/display-section.h"
#include "ui/side/id-button.h"

/* A number of the filter, and the entry that edits it. */
typedef struct {
  const char *name;
  size_t offset; /* in LvMessageFilter */
  int64_t unset;
  bool is_size;
} Field;

static const Field MIN_SIZE = {N_("Least Size"), offsetof(LvMessageFilter, min_size), 0, true};
static const Field MAX_SIZE = {N_("Greatest Size"), offsetof(LvMessageFilter, max_size), INT64_MAX,
                               true};
static const Field TAG = {N_("Tag"), offsetof(LvMessageFilter, tag), LV_ANY_TAG, false};

static const Field *field_of(GtkEntry *entry) {
  return g_object_get_data(G_OBJECT(entry), "field");
}

static bool read_entry(GtkEntry *entry, int64_t *number) {
  g_autofree char *text = g_strstrip(g_strdup(gtk_entry_get_text(entry)));
  *number = field_of(entry)->unset;
  if (*text == '\0')
    return true;
  return field_of(entry)->is_size ? lv_bytes_parse(text, number)
                                  : g_ascii_string_to_signed(text, 10, 0, INT64_MAX, number, NULL);
}

static void apply_entry(GtkEntry *entry, LvDocument *document) {
  int64_t number = 0;
  const bool is_valid = read_entry(entry, &number);
  lv_feedback_mark_wrong(entry, !is_valid);
  if (!is_valid)
    return;
  g_autoptr(LvView) view = lv_document_dup_view(document);
  G_STRUCT_MEMBER(int64_t, &view->message_filter, field_of(entry)->offset) = number;
  lv_document_set_view(document, view);
}

static gboolean on_focus_out(GtkEntry *entry, GdkEvent *event, LvDocument *document) {
  apply_entry(entry, document);
  return GDK_EVENT_PROPAGATE;
}

/* Text that means the same, such as "4k", stays as it was typed. */
static void show_number(LvDocument *document, GtkEntry *entry) {
  const Field *field = field_of(entry);
  const int64_t number =
      G_STRUCT_MEMBER(int64_t, &lv_document_get_view(document)->message_filter, field->offset);
  int64_t typed = 0;
  if (read_entry(entry, &typed) && typed == number)
    return;
  g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, number);
  gtk_entry_set_text(entry, number == field->unset ? "" : text);
  lv_feedback_mark_wrong(entry, false);
}

static GtkWidget *new_entry(LvDocument *document, const Field *field, const char *placeholder) {
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "width-chars", 4, "max-width-chars", 4, "hexpand",
                                  TRUE, "placeholder-text", placeholder, NULL);
  g_object_set_data(G_OBJECT(entry), "field", (void *)field);
  atk_object_set_name(gtk_widget_get_accessible(entry), _(field->name));
  if (field->is_size)
    gtk_widget_set_tooltip_text(entry, _("Bytes, such as 512, 4k or 1.5 MiB"));
  g_signal_connect_object(entry, "activate", G_CALLBACK(apply_entry), document, 0);
  g_signal_connect_object(entry, "focus-out-event", G_CALLBACK(on_focus_out), document, 0);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(show_number), entry, 0);
  show_number(document, GTK_ENTRY(entry));
  return entry;
}

static char *dup_container(const LvTrace *trace, LvId id) {
  g_autofree char *path = lv_trace_dup_container_path(trace, id);
  return id == LV_ROOT ? g_strdup(_("Any")) : lv_name_dup_printable(path);
}

static void choose_container(LvDocument *document, guint id) {
  g_autoptr(LvView) view = lv_document_dup_view(document);
  view->message_filter.container = id;
  lv_document_set_view(document, view);
}

static void show_container(LvDocument *document, LvIdButton *button) {
  lv_id_button_show_id(button, lv_document_get_view(document)->message_filter.container);
}

/* The button counts groups from 1, so that LV_NONE wraps to its default. */
static char *dup_group(const LvTrace *trace, LvId id) {
  if (id == 0)
    return g_strdup(_("Any"));
  const LvGroup *group = &trace->groups[id - 1];
  g_autofree char *name = lv_name_dup_printable(lv_trace_string(trace, group->name));
  return g_strdup_printf("%s (%u)", name, group->n_members);
}

static void choose_group(LvDocument *document, guint id) {
  g_autoptr(LvView) view = lv_document_dup_view(document);
  view->message_filter.group = id - 1;
  lv_document_set_view(document, view);
}

static void show_group(LvDocument *document, LvIdButton *button) {
  lv_id_button_show_id(button, lv_document_get_view(document)->message_filter.group + 1);
}

static GtkWidget *new_button(LvDocument *document, uint32_t n_ids, LvDupLabel dup_label,
                             void (*choose)(LvDocument *, guint),
                             void (*show)(LvDocument *, LvIdButton *)) {
  LvIdButton *button = lv_id_button_new(lv_document_get_trace(document), n_ids, dup_label);
  g_signal_connect_object(button, "chosen", G_CALLBACK(choose), document, G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(show), button, 0);
  show(document, button);
  return GTK_WIDGET(button);
}

static void add_line(GtkGrid *grid, int line, const char *title, GtkWidget *control) {
  gtk_grid_attach(grid, g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, NULL), 0, line,
                  1, 1);
  gtk_grid_attach(grid, control, 1, line, 1, 1);
  atk_object_set_name(gtk_widget_get_accessible(control), title);
}

static GtkWidget *new_filter(LvDocument *document) {
  const LvTrace *trace = lv_document_get_trace(document);
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 8, NULL);
  GtkWidget *sizes = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_style_context_add_class(gtk_widget_get_style_context(sizes), GTK_STYLE_CLASS_LINKED);
  gtk_container_add(GTK_CONTAINER(sizes), new_entry(document, &MIN_SIZE, _("from")));
  gtk_container_add(GTK_CONTAINER(sizes), new_entry(document, &MAX_SIZE, _("to")));
  int line = 0;
  add_line(grid, line++, _("Size"), sizes);
  add_line(grid, line++, _("Tag"), new_entry(document, &TAG, _("Any")));
  if (trace->n_groups > 0)
    add_line(grid, line++, _("Communicator"),
             new_button(document, trace->n_groups + 1, dup_group, choose_group, show_group));
  add_line(
      grid, line++, _("From or to"),
      new_button(document, trace->n_containers, dup_container, choose_container, show_container));
  gtk_grid_attach(grid,
                  g_object_new(GTK_TYPE_BUTTON, "label", _("Clear Filter"), "action-name",
                               "win.clear-message-filter", NULL),
                  1, line, 1, 1);
  return GTK_WIDGET(grid);
}

static bool has_collectives(const LvTrace *trace) {
  for (LvId id = 0; id < trace->n_tracks; id++)
    if (trace->tracks[id].kind == LV_KIND_COLLECTIVE)
      return true;
  return false;
}

GtkWidget *lv_messages_section_new(LvCanvas *canvas) {
  LvDocument *document = lv_canvas_get_document(canvas);
  const LvTrace *trace = lv_document_get_trace(document);
  const uint64_t n_messages = trace->info.links[LV_LINK_MESSAGE].series.n_rows;
  if (trace->info.n_links == 0 && !has_collectives(trace))
    return NULL;
  GtkWidget *section = lv_display_section_new(_("Messages"));
  lv_display_section_add_switch(section, _("Show messages"), "win.messages");
  if (has_collectives(trace))
    lv_display_section_add_switch(section, _("Join collectives"), "win.collectives");
  if (trace->info.n_links > n_messages)
    lv_display_section_add_switch(section, _("Transfers and other links"), "win.other-links");
  if (n_messages > 0)
    gtk_container_add(GTK_CONTAINER(section), new_filter(document));
  gtk_widget_show_all(section);
  return section;
}
