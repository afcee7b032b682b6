/* A list of a trace's counter or event types, one line for each name, with columns of check boxes
 * that follow the view. A long list scrolls and can be searched. */
#pragma once

#include "ui/timeline/canvas.h"

typedef struct {
  const char *title; /* not yet translated */
  bool (*is_on)(LvDocument *document, LvId type);
  void (*set)(LvView *view, const LvTrace *trace, LvId type, bool is_on);
} LvTypeColumn;

/* `columns` end with an empty one and outlive the list. NULL if no track is of this kind. */
GtkWidget *lv_type_list_new(LvDocument *document, LvKind kind, const char *name,
                            const LvTypeColumn *columns);
