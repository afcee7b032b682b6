/* Small traces for the renderer's tests, and pictures of them. */
#pragma once

#include "model/builder-private.h"
#include "render/frame.h"

typedef struct {
  LvStore *store;
  LvBuilder *builder;
  LvWriter *writer;
  LvId container_type;
  LvId state_type;
  LvId link_value;
  const char *file; /* or NULL */
} Sketch;

Sketch sketch_begin(void);
LvId sketch_container(const Sketch *sketch, LvId parent, const char *name);
LvId sketch_type(const Sketch *sketch, LvKind kind, const char *name);
LvId sketch_value(const Sketch *sketch, LvId type, const char *name, LvColor color);

/* One call on the container's state track. */
void sketch_call(const Sketch *sketch, LvId container, LvId value, LvTime from, LvTime to);

void sketch_message(const Sketch *sketch, LvId sender, LvId receiver, LvTime sent, LvTime received);
LvTrace *sketch_finish(Sketch *sketch);

/* A trace with all that a layout of it needs. */
typedef struct {
  LvTrace *trace;
  LvTimeline *timeline;
  LvView *view;
} Scene;

Scene sketch_finish_scene(Sketch *sketch);
void scene_clear(Scene *scene);

typedef struct {
  LvTimeline *timeline;
  LvLayout *layout;
  LvFrame *frame;
  cairo_surface_t *image;
  int width; /* device pixels */
  int height;
} Picture;

Picture picture_paint(LvTrace *trace, const LvView *view, int width, int height, double scale);
Picture picture_paint_timeline(LvTimeline *timeline, const LvView *view, int width, int height,
                               double scale);
void picture_clear(Picture *picture);
LvColor picture_pixel(const Picture *picture, int x, int y);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)
