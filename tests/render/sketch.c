#include "sketch.h"

#include "render/color.h"

LvId sketch_type(const Sketch *sketch, LvKind kind, const char *name) {
  const LvType type = {.kind = kind,
                       .name = lv_builder_string(sketch->builder, name, -1),
                       .parent = sketch->container_type};
  return lv_builder_add_type(sketch->builder, &type);
}

LvId sketch_value(const Sketch *sketch, LvId type, const char *name, LvColor color) {
  const LvValue value = {
      .type = type, .name = lv_builder_string(sketch->builder, name, -1), .color = color};
  return lv_builder_add_value(sketch->builder, &value);
}

Sketch sketch_begin(void) {
  Sketch sketch = {.store = lv_store_new(NULL)};
  sketch.builder = lv_builder_new(sketch.store);
  sketch.writer = lv_builder_add_writer(sketch.builder);
  sketch.container_type = sketch_type(&sketch, LV_KIND_CONTAINER, "Process");
  sketch.state_type = sketch_type(&sketch, LV_KIND_STATE, "State");
  sketch.link_value = sketch_value(&sketch, sketch_type(&sketch, LV_KIND_LINK, "Link"), "p2p", 0);
  return sketch;
}

LvId sketch_container(const Sketch *sketch, LvId parent, const char *name) {
  return lv_builder_add_container(sketch->builder, parent, sketch->container_type,
                                  lv_builder_string(sketch->builder, name, -1), LV_FROM_THE_START,
                                  LV_NO_ATTRIBUTES);
}

void sketch_call(const Sketch *sketch, LvId container, LvId value, LvTime from, LvTime to) {
  LvTrackWriter *track = lv_writer_track(sketch->writer, container, sketch->state_type);
  lv_writer_push(sketch->writer, track, from, value, LV_NO_ATTRIBUTES);
  lv_writer_pop(sketch->writer, track, to, LV_NO_ATTRIBUTES);
}

void sketch_message(const Sketch *sketch, LvId sender, LvId receiver, LvTime sent,
                    LvTime received) {
  const LvLink link = {.send = {sender, {sent, 0}, {sent, 0}, LV_NO_ATTRIBUTES},
                       .receive = {receiver, {received, 0}, {received, 0}, LV_NO_ATTRIBUTES},
                       .value = sketch->link_value,
                       .group = LV_NONE,
                       .size = 2048,
                       .tag = LV_UNKNOWN};
  lv_writer_link(sketch->writer, LV_LINK_MESSAGE, &link);
}

LvTrace *sketch_finish(Sketch *sketch) {
  lv_builder_finish(sketch->builder);
  lv_builder_free(sketch->builder);
  g_autoptr(GError) error = NULL;
  LvTrace *trace = lv_trace_open(sketch->store, sketch->file ?: "", &error);
  g_assert_no_error(error);
  return trace;
}

Picture picture_paint(LvTrace *trace, const LvView *view, int width, int height, double scale) {
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  return picture_paint_timeline(timeline, view, width, height, scale);
}

Picture picture_paint_timeline(LvTimeline *timeline, const LvView *view, int width, int height,
                               double scale) {
  Picture picture = {.timeline = lv_timeline_ref(timeline), .width = width, .height = height};
  picture.layout = lv_layout_new(picture.timeline, view, width / scale, height / scale, scale);
  picture.frame = lv_frame_paint(picture.layout, NULL);
  picture.image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  cairo_surface_set_device_scale(picture.image, scale, scale);
  cairo_t *cr = cairo_create(picture.image);
  lv_timeline_draw(picture.layout, picture.frame, cr);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_flush(picture.image);
  return picture;
}

void picture_clear(Picture *picture) {
  cairo_surface_destroy(picture->image);
  lv_frame_free(picture->frame);
  lv_layout_unref(picture->layout);
  lv_timeline_unref(picture->timeline);
}

LvColor picture_pixel(const Picture *picture, int x, int y) {
  const uint8_t *line = cairo_image_surface_get_data(picture->image) +
                        (size_t)y * cairo_image_surface_get_stride(picture->image);
  return ((const uint32_t *)line)[x];
}

Scene sketch_finish_scene(Sketch *sketch) {
  LvTrace *trace = sketch_finish(sketch);
  return (Scene){trace, lv_timeline_new(trace), lv_view_new(trace)};
}

void scene_clear(Scene *scene) {
  lv_view_free(scene->view);
  lv_timeline_unref(scene->timeline);
  lv_trace_unref(scene->trace);
}
