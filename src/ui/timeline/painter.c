#include "ui/timeline/painter.h"

#include <stdatomic.h>

#include "model/right-of-way.h"

/* Leaves the rest of a 16 ms refresh for the ruler, the labels and the upload. */
#define PATIENCE_US (14 * G_TIME_SPAN_MILLISECOND)
/* There is nothing to stretch yet, and an empty first picture would flash. */
#define FIRST_PATIENCE_US (20 * G_TIME_SPAN_MILLISECOND)

struct _LvPainter {
  GObject parent_instance;
  LvFrame *frame;
  GTask *task;           /* the one whose frame is still due; not owned */
  GAsyncQueue *finished; /* of LvFrame */
  GCancellable *cancellable;
  bool is_awaited; /* the next request waits for the frame, until the deadline */
  int64_t deadline_us;
  atomic_bool is_slow; /* the last frame took longer than it is worth waiting */
  guint pause;         /* the timer that ends it */
  LvLayout *put_off;   /* until then; or NULL */
};

G_DEFINE_FINAL_TYPE(LvPainter, lv_painter, G_TYPE_OBJECT)

static guint painted_signal;

static void paint(GTask *task, void *painter, void *layout, GCancellable *cancellable) {
  LvPainter *self = painter;
  int64_t started_us = g_get_monotonic_time();
  LvFrame *frame = lv_frame_paint(layout, cancellable);
  self->is_slow = g_get_monotonic_time() - started_us > PATIENCE_US;
  if (frame)
    g_async_queue_push(self->finished, frame);
  g_task_return_boolean(task, TRUE);
}

static void collect(LvPainter *self, uint64_t patience_us) {
  LvFrame *frame = g_async_queue_timeout_pop(self->finished, patience_us);
  if (!frame)
    return;
  g_clear_pointer(&self->frame, lv_frame_free);
  self->frame = frame;
  self->task = NULL;
}

static void on_painted(GObject *painter, GAsyncResult *result, void *data) {
  LvPainter *self = LV_PAINTER(painter);
  if (G_TASK(result) != self->task || g_cancellable_is_cancelled(self->cancellable))
    return;
  collect(self, 0);
  g_signal_emit(self, painted_signal, 0);
}

void lv_painter_start(LvPainter *self, LvLayout *layout) {
  g_clear_pointer(&self->put_off, lv_layout_unref);
  if (self->task || lv_painter_has_painted(self, layout) ||
      (self->frame && lv_frame_adopt_layout(self->frame, layout)))
    return;
  if (self->pause) {
    self->put_off = lv_layout_ref(layout);
    return;
  }
  g_autoptr(GTask) task = g_task_new(self, self->cancellable, on_painted, NULL);
  g_task_set_task_data(task, lv_layout_ref(layout), (GDestroyNotify)lv_layout_unref);
  self->task = task;
  lv_right_of_way_take();
  g_task_run_in_thread(task, paint);
  self->deadline_us = g_get_monotonic_time() + (self->frame ? PATIENCE_US : FIRST_PATIENCE_US);
  self->is_awaited = !self->is_slow;
}

void lv_painter_request(LvPainter *self, LvLayout *layout) {
  lv_painter_start(self, layout);
  const int64_t patience_us = self->deadline_us - g_get_monotonic_time();
  if (self->task && self->is_awaited)
    collect(self, (uint64_t)MAX(patience_us, 0));
  self->is_awaited = false;
}

const LvFrame *lv_painter_get_frame(LvPainter *self) {
  return self->frame;
}

bool lv_painter_has_painted(LvPainter *self, const LvLayout *layout) {
  return self->frame && lv_frame_layout(self->frame) == layout;
}

static gboolean end_pause(void *painter) {
  LvPainter *self = painter;
  self->pause = 0;
  g_autoptr(LvLayout) layout = g_steal_pointer(&self->put_off);
  if (layout)
    lv_painter_start(self, layout);
  return G_SOURCE_REMOVE;
}

/* At that priority, what the other work has brought is drawn first. */
bool lv_painter_give_way(LvPainter *self, guint ms) {
  if (!self->pause && (ms == 0 || !self->is_slow || g_cancellable_is_cancelled(self->cancellable)))
    return false;
  g_clear_handle_id(&self->pause, g_source_remove);
  self->pause = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, ms, end_pause, self, NULL);
  return ms > 0;
}

void lv_painter_stop(LvPainter *self) {
  g_clear_handle_id(&self->pause, g_source_remove);
  g_clear_pointer(&self->put_off, lv_layout_unref);
  g_cancellable_cancel(self->cancellable);
}

LvPainter *lv_painter_new(void) {
  return g_object_new(LV_TYPE_PAINTER, NULL);
}

static void lv_painter_finalize(GObject *object) {
  LvPainter *self = LV_PAINTER(object);
  g_clear_pointer(&self->frame, lv_frame_free);
  g_async_queue_unref(self->finished);
  g_object_unref(self->cancellable);
  G_OBJECT_CLASS(lv_painter_parent_class)->finalize(object);
}

static void lv_painter_class_init(LvPainterClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_painter_finalize;
  painted_signal = g_signal_new("painted", LV_TYPE_PAINTER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void lv_painter_init(LvPainter *self) {
  self->finished = g_async_queue_new_full((GDestroyNotify)lv_frame_free);
  self->cancellable = g_cancellable_new();
}
