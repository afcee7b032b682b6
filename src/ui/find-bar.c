#include "ui/find-bar.h"

#include <glib/gi18n.h>

#include "analysis/units.h"
#include "render/finder.h"
#include "ui/errand.h"
#include "ui/feedback.h"

struct _LvFindBar {
  GtkBox parent_instance;
  GtkEntry *entry;
  GtkLabel *status;
  LvCanvas *canvas; /* NULL once destroyed */
  LvErrand *errand;
  LvView *searched; /* the view that `finder` is for, or is being made for */
  LvFinder *finder;
  GArray *steps; /* of LvFindStep, waiting for the errand */
  bool is_busy;
};

G_DEFINE_FINAL_TYPE(LvFindBar, lv_find_bar, GTK_TYPE_BOX)

/* Makes a finder if there is none, and else takes a step. */
typedef struct {
  LvLayout *layout;
  LvFinder *finder;
  LvFindStep step;
  LvPick pick;
} Request;

typedef struct {
  LvFinder *finder;
  GError *error;
  bool has_stepped;
} Answer;

static void free_request(void *data) {
  Request *request = data;
  lv_layout_unref(request->layout);
  lv_finder_free(request->finder);
  g_free(request);
}

static void free_answer(void *data) {
  Answer *answer = data;
  lv_finder_free(answer->finder);
  g_clear_error(&answer->error);
  g_free(answer);
}

static void *work(void *input, GCancellable *cancellable) {
  Request *request = input;
  Answer *answer = g_new0(Answer, 1);
  answer->has_stepped = request->finder != NULL;
  answer->finder = request->finder ? g_steal_pointer(&request->finder)
                                   : lv_finder_new(request->layout, cancellable, &answer->error);
  if (answer->has_stepped && request->step == LV_FIND_LONGEST)
    lv_finder_go_to_longest(answer->finder);
  else if (answer->has_stepped)
    lv_finder_step(answer->finder, lv_layout_view(request->layout), request->pick,
                   request->step == LV_FIND_PREVIOUS);
  return answer;
}

static LvDocument *document_of(LvFindBar *self) {
  return lv_canvas_get_document(self->canvas);
}

static void request(LvFindBar *self, LvFindStep step) {
  const Request input = {lv_layout_ref(lv_canvas_get_layout(self->canvas)),
                         g_steal_pointer(&self->finder), step,
                         lv_document_get_pick(document_of(self))};
  self->is_busy = true;
  lv_errand_request(self->errand, g_memdup2(&input, sizeof input));
}

static void take_waiting_step(LvFindBar *self) {
  if (self->is_busy || self->steps->len == 0)
    return;
  const LvFindStep step = g_array_index(self->steps, LvFindStep, 0);
  g_array_remove_index(self->steps, 0);
  if (self->finder && self->finder->count > 0)
    request(self, step);
}

static void show_status(LvFindBar *self, const char *text, bool is_failure) {
  gtk_label_set_text(self->status, text);
  lv_feedback_mark_wrong(self->entry, is_failure);
}

static void show_count(LvFindBar *self) {
  const LvFinder *finder = self->finder;
  if (!finder)
    return;
  g_autofree char *count = lv_format_count(finder->count);
  g_autofree char *number = lv_format_count(finder->index + 1);
  const bool is_at_match = finder->pick.kind != LV_PICK_NOTHING &&
                           lv_pick_equal(finder->pick, lv_document_get_pick(document_of(self)));
  g_autofree char *text =
      /* Translators: a match's number and the count of all, as in "3 of 1,234". */
      is_at_match ? g_strdup_printf(_("%s of %s"), number, count)
                  : g_strdup_printf(ngettext("%s match", "%s matches", finder->count), count);
  show_status(self, finder->count > 0 ? text : _("No matches"), finder->count == 0);
}

static void on_answered(void *owner, void *result) {
  LvFindBar *self = owner;
  Answer *answer = result;
  self->is_busy = false;
  self->finder = g_steal_pointer(&answer->finder);
  if (answer->error)
    show_status(self, answer->error->message, true);
  if (answer->has_stepped)
    lv_canvas_go_to(self->canvas, self->finder->pick);
  show_count(self);
  take_waiting_step(self);
}

static void forget_search(LvFindBar *self) {
  g_clear_pointer(&self->searched, lv_view_free);
}

static void follow_view(LvFindBar *self) {
  if (!self->canvas)
    return;
  const LvView *view = lv_document_get_view(document_of(self));
  const bool is_new_query = !self->searched || !g_str_equal(self->searched->query, view->query);
  if (!is_new_query && (*view->query == '\0' || lv_finder_suits(self->searched, view)))
    return;
  lv_view_free(self->searched);
  self->searched = lv_view_copy(view);
  g_clear_pointer(&self->finder, lv_finder_free);
  g_array_set_size(self->steps, 0);
  lv_errand_cancel(self->errand);
  self->is_busy = false;
  if (*view->query != '\0') {
    gtk_widget_show(GTK_WIDGET(self));
    request(self, LV_FIND_NEXT);
  }
  show_status(self, self->is_busy ? _("Searching…") : "", false);
  g_autofree char *typed = g_strstrip(g_strdup(gtk_entry_get_text(self->entry)));
  if (gtk_widget_get_visible(GTK_WIDGET(self)) && !g_str_equal(typed, view->query))
    gtk_entry_set_text(self->entry, view->query);
}

/* A closed bar keeps its text, but the view has no query. */
static void apply_query(LvFindBar *self) {
  if (!self->canvas)
    return;
  g_autofree char *typed = g_strstrip(g_strdup(gtk_entry_get_text(self->entry)));
  g_autoptr(LvView) view = lv_document_dup_view(document_of(self));
  lv_view_set_query(view, gtk_widget_get_visible(GTK_WIDGET(self)) ? typed : "");
  /* A chain of waits would dim the matches. */
  if (*view->query != '\0')
    view->explained = LV_NO_CALL_SPOT;
  lv_document_set_view(document_of(self), view);
}

void lv_find_bar_open(LvFindBar *self) {
  gtk_widget_show(GTK_WIDGET(self));
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
  apply_query(self);
}

static void close_bar(LvFindBar *self) {
  gtk_widget_hide(GTK_WIDGET(self));
  gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  apply_query(self);
}

void lv_find_bar_step(LvFindBar *self, LvFindStep step) {
  if (!gtk_widget_get_visible(GTK_WIDGET(self)))
    lv_find_bar_open(self);
  apply_query(self);
  g_array_append_val(self->steps, step);
  take_waiting_step(self);
}

static gboolean on_entry_key(LvFindBar *self, GdkEventKey *event) {
  if (event->keyval != GDK_KEY_Return && event->keyval != GDK_KEY_KP_Enter)
    return GDK_EVENT_PROPAGATE;
  if (event->state & GDK_CONTROL_MASK)
    lv_find_bar_step(self, LV_FIND_LONGEST);
  else
    lv_find_bar_step(self, event->state & GDK_SHIFT_MASK ? LV_FIND_PREVIOUS : LV_FIND_NEXT);
  return GDK_EVENT_STOP;
}

/* Esc closes it from its buttons and from the timeline too. */
static gboolean close_on_escape(LvFindBar *self, GdkEventKey *event) {
  if (event->keyval != GDK_KEY_Escape || !gtk_widget_get_visible(GTK_WIDGET(self)))
    return GDK_EVENT_PROPAGATE;
  close_bar(self);
  return GDK_EVENT_STOP;
}

void lv_find_bar_take_escape_from(LvFindBar *self, GtkWidget *widget) {
  g_signal_connect_object(widget, "key-press-event", G_CALLBACK(close_on_escape), self,
                          G_CONNECT_SWAPPED);
}

LvFindBar *lv_find_bar_new(LvCanvas *canvas) {
  LvFindBar *self = g_object_new(LV_TYPE_FIND_BAR, NULL);
  g_set_weak_pointer(&self->canvas, canvas);
  g_signal_connect_object(document_of(self), "trace-changed", G_CALLBACK(forget_search), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(canvas, "layout-changed", G_CALLBACK(follow_view), self,
                          G_CONNECT_SWAPPED);
  lv_find_bar_take_escape_from(self, GTK_WIDGET(canvas));
  g_signal_connect_object(document_of(self), "pick-changed", G_CALLBACK(show_count), self,
                          G_CONNECT_SWAPPED);
  return self;
}

static void lv_find_bar_destroy(GtkWidget *widget) {
  LvFindBar *self = LV_FIND_BAR(widget);
  g_clear_weak_pointer(&self->canvas);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_pointer(&self->searched, lv_view_free);
  g_clear_pointer(&self->finder, lv_finder_free);
  g_clear_pointer(&self->steps, g_array_unref);
  GTK_WIDGET_CLASS(lv_find_bar_parent_class)->destroy(widget);
}

static void lv_find_bar_class_init(LvFindBarClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_find_bar_destroy;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/find-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, LvFindBar, entry);
  gtk_widget_class_bind_template_child(widget_class, LvFindBar, status);
  gtk_widget_class_bind_template_callback(widget_class, apply_query);
  gtk_widget_class_bind_template_callback(widget_class, close_bar);
  gtk_widget_class_bind_template_callback(widget_class, close_on_escape);
  gtk_widget_class_bind_template_callback(widget_class, on_entry_key);
}

static void lv_find_bar_init(LvFindBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->errand = lv_errand_new(work, free_request, free_answer, on_answered, self);
  self->steps = g_array_new(FALSE, FALSE, sizeof(LvFindStep));
}
