/* A button that chooses one of any number of things from a searchable list, where a combo box would
 * take seconds to build. Id 0 is the default.
 *
 * Signals: chosen(guint id) */
#pragma once

#include <gtk/gtk.h>

#include "model/trace.h"

#define LV_TYPE_ID_BUTTON (lv_id_button_get_type())
G_DECLARE_FINAL_TYPE(LvIdButton, lv_id_button, LV, ID_BUTTON, GtkMenuButton)

/* Plain, printable text. */
typedef char *(*LvDupLabel)(const LvTrace *trace, LvId id);

LvIdButton *lv_id_button_new(LvTrace *trace, uint32_t n_ids, LvDupLabel dup_label);

/* For things that are not a trace's. `list` must outlive the button. */
LvIdButton *lv_id_button_new_for_list(uint32_t n_ids, char *(*dup_label)(const void *list, LvId id),
                                      const void *list);

/* Both without a signal. */
void lv_id_button_show_id(LvIdButton *self, LvId id);
void lv_id_button_show_text(LvIdButton *self, const char *label);
