#include "ui/inspector.h"

#include "render/describing/describe.h"
#include "render/highlight.h"
#include "render/stepping.h"
#include "ui/errand.h"
#include "ui/timeline/overlay-keeper.h"
#include "ui/timeline/pointer.h"

#define ANNOUNCED_LINES 4

typedef struct {
  LvStride stride;
  int direction;
} Step;

struct _LvInspector {
  GObject parent_instance;
  LvCanvas *canvas;
  GtkGesture *click;
  bool is_click;
  LvErrand *errand;
  bool is_describing;
  LvHit *description;
  LvView *colored_as; /* the view that the description has its swatch from */
  const LvTrace *described;
  LvOverlays overlays; /* that it has its waits from */
  GArray *steps;       /* that wait for the description */
};

G_DEFINE_FINAL_TYPE(LvInspector, lv_inspector, G_TYPE_OBJECT)

static guint described_signal;

typedef struct {
  LvLayout *layout;
  LvPick pick;
} Request;

static void free_request(void *data) {
  Request *request = data;
  lv_layout_unref(request->layout);
  g_free(request);
}

/* The result is a box, for the inspector to take the description out of. */
static void *describe(void *data, GCancellable *cancellable) {
  const Request *request = data;
  LvHit **box = g_new(LvHit *, 1);
  *box = lv_describe_pick(request->layout, request->pick, LV_DESCRIBE_FULLY);
  return box;
}

static void free_box(void *box) {
  lv_hit_free(*(LvHit **)box);
  g_free(box);
}

static LvPick get_pick(LvInspector *self) {
  return lv_document_get_pick(lv_canvas_get_document(self->canvas));
}

static void announce(LvInspector *self) {
  const LvHit *hit = self->description;
  g_autoptr(GString) text = g_string_new(hit->title);
  for (guint i = 0; i < MIN(hit->lines->len, ANNOUNCED_LINES); i++) {
    const LvHitLine *line = &g_array_index(hit->lines, LvHitLine, i);
    if (line->value)
      g_string_append_printf(text, ", %s %s", line->label, line->value);
  }
  lv_canvas_set_announcement(self->canvas, hit->pick.kind == LV_PICK_NOTHING ? NULL : text->str);
}

static LvPick find_next(LvInspector *self, Step step) {
  const LvLayout *layout = lv_canvas_get_layout(self->canvas);
  const LvPick pick = get_pick(self);
  if (pick.kind == LV_PICK_NOTHING)
    return lv_pick_middle(layout);
  if (step.stride == LV_STRIDE_STATE)
    return lv_pick_step(layout, pick, step.direction);
  if (step.stride == LV_STRIDE_ROW)
    return lv_pick_move(layout, pick, step.direction);
  return step.direction < 0 ? self->description->back : self->description->forward;
}

static void take_steps(LvInspector *self) {
  while (self->steps->len > 0) {
    const Step step = g_array_index(self->steps, Step, 0);
    if (step.stride == LV_STRIDE_MESSAGE && self->is_describing)
      return;
    g_array_remove_index(self->steps, 0);
    const LvPick next = find_next(self, step);
    if (next.kind == LV_PICK_NOTHING || lv_pick_equal(next, get_pick(self)))
      gtk_widget_error_bell(GTK_WIDGET(self->canvas));
    else
      lv_canvas_go_to(self->canvas, next);
  }
}

void lv_inspector_step(LvInspector *self, LvStride stride, int direction) {
  const Step step = {stride, direction};
  g_array_append_val(self->steps, step);
  lv_inspector_describe(self);
  take_steps(self);
}

static void on_described(void *owner, void *box) {
  LvInspector *self = owner;
  self->is_describing = false;
  self->description = g_steal_pointer((LvHit **)box);
  announce(self);
  gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
  g_signal_emit(self, described_signal, 0);
  take_steps(self);
}

const LvHit *lv_inspector_get_description(LvInspector *self) {
  return self->description;
}

void lv_inspector_describe(LvInspector *self) {
  if (self->description || self->is_describing)
    return;
  self->is_describing = true;
  g_clear_pointer(&self->colored_as, lv_view_free);
  self->colored_as = lv_document_dup_view(lv_canvas_get_document(self->canvas));
  self->described = lv_document_get_trace(lv_canvas_get_document(self->canvas));
  self->overlays = *lv_layout_overlays(lv_canvas_get_layout(self->canvas));
  if (get_pick(self).kind == LV_PICK_CALL)
    lv_canvas_want_waits(self->canvas);
  const Request request = {lv_layout_ref(lv_canvas_get_layout(self->canvas)), get_pick(self)};
  lv_errand_request(self->errand, g_memdup2(&request, sizeof request));
}

static void describe_anew(LvInspector *self) {
  g_clear_pointer(&self->description, lv_hit_free);
  self->is_describing = false;
  lv_inspector_describe(self);
  gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

static void follow_colors(LvInspector *self) {
  const LvView *view = lv_document_get_view(lv_canvas_get_document(self->canvas));
  if (self->colored_as && !lv_view_same_colors(self->colored_as, view))
    describe_anew(self);
}

static void follow_waits(LvInspector *self) {
  const LvOverlays *overlays = lv_layout_overlays(lv_canvas_get_layout(self->canvas));
  const bool tells_more =
      overlays->told != self->overlays.told && get_pick(self).kind == LV_PICK_CALL;
  const bool has_other_times =
      self->described != lv_document_get_trace(lv_canvas_get_document(self->canvas));
  if (self->colored_as &&
      (tells_more || has_other_times || overlays->chain != self->overlays.chain))
    describe_anew(self);
}

static gboolean draw_pick(LvInspector *self, cairo_t *cr) {
  lv_pick_draw(get_pick(self), self->description ? self->description->links : NULL,
               lv_canvas_get_layout(self->canvas), cr);
  return GDK_EVENT_PROPAGATE;
}

/* A triangle folds, and Shift selects. */
static void on_press(LvInspector *self, double x, double y) {
  GdkModifierType state = 0;
  gtk_get_current_event_state(&state);
  self->is_click = !(state & gtk_accelerator_get_default_mod_mask()) &&
                   lv_layout_fold_at(lv_canvas_get_layout(self->canvas), x, y) == LV_NONE;
}

static void on_slip(LvInspector *self, double dx, double dy) {
  self->is_click = self->is_click && ABS(dx) < LV_MIN_DRAG && ABS(dy) < LV_MIN_DRAG;
}

static void on_release(LvInspector *self) {
  if (!self->is_click || !lv_pointer_was_released(self->click))
    return;
  double x = 0;
  double y = 0;
  gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(self->click), &x, &y);
  g_array_set_size(self->steps, 0);
  lv_canvas_pick_at(self->canvas, x, y);
}

static void detach(LvInspector *self) {
  g_signal_handlers_disconnect_by_data(lv_canvas_get_document(self->canvas), self);
  g_signal_handlers_disconnect_by_data(self->canvas, self);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_object(&self->click);
}

LvInspector *lv_inspector_of(LvCanvas *canvas) {
  LvInspector *self = g_object_get_data(G_OBJECT(canvas), "inspector");
  if (self)
    return self;
  self = g_object_new(LV_TYPE_INSPECTOR, NULL);
  g_object_set_data_full(G_OBJECT(canvas), "inspector", self, g_object_unref);
  self->canvas = canvas;
  self->click = gtk_gesture_drag_new(GTK_WIDGET(canvas));
  g_signal_connect_swapped(self->click, "drag-begin", G_CALLBACK(on_press), self);
  g_signal_connect_swapped(self->click, "drag-update", G_CALLBACK(on_slip), self);
  g_signal_connect_swapped(self->click, "drag-end", G_CALLBACK(on_release), self);
  g_signal_connect_swapped(lv_canvas_get_document(canvas), "pick-changed",
                           G_CALLBACK(describe_anew), self);
  g_signal_connect_object(canvas, "draw", G_CALLBACK(draw_pick), self,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_swapped(canvas, "layout-changed", G_CALLBACK(follow_colors), self);
  g_signal_connect_swapped(canvas, "drawn-exactly", G_CALLBACK(follow_waits), self);
  g_signal_connect_swapped(canvas, "destroy", G_CALLBACK(detach), self);
  return self;
}

static void lv_inspector_finalize(GObject *object) {
  LvInspector *self = LV_INSPECTOR(object);
  lv_hit_free(self->description);
  g_clear_pointer(&self->colored_as, lv_view_free);
  g_array_unref(self->steps);
  G_OBJECT_CLASS(lv_inspector_parent_class)->finalize(object);
}

static void lv_inspector_class_init(LvInspectorClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_inspector_finalize;
  described_signal = g_signal_new("described", LV_TYPE_INSPECTOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void lv_inspector_init(LvInspector *self) {
  self->errand = lv_errand_new(describe, free_request, free_box, on_described, self);
  self->steps = g_array_new(FALSE, FALSE, sizeof(Step));
}
