#include "cli/option-entries.h"

#include <glib/gi18n.h>

#include "cli/invocation.h"

/* Where GOptionContext leaves what it parsed. */
typedef struct {
  const LvOption *option; /* the first of its name */
  guint entry;
  GString *choices; /* of all options of this name, as "a|b" */
  gboolean is_set;
  GStrv texts;
} Slot;

struct LvOptionEntries {
  GArray *entries;
  GPtrArray *slots;
};

static void slot_free(void *data) {
  Slot *slot = data;
  g_string_free(slot->choices, TRUE);
  g_strfreev(slot->texts);
  g_free(slot);
}

LvOptionEntries *lv_option_entries_new(void) {
  LvOptionEntries *entries = g_new(LvOptionEntries, 1);
  *entries = (LvOptionEntries){g_array_new(TRUE, TRUE, sizeof(GOptionEntry)),
                               g_ptr_array_new_with_free_func(slot_free)};
  return entries;
}

void lv_option_entries_free(LvOptionEntries *entries) {
  g_array_unref(entries->entries);
  g_ptr_array_unref(entries->slots);
  g_free(entries);
}

static Slot *get_slot(LvOptionEntries *entries, const LvOption *option) {
  for (guint i = 0; i < entries->slots->len; i++) {
    Slot *slot = entries->slots->pdata[i];
    if (g_str_equal(slot->option->name, option->name))
      return slot;
  }
  Slot *slot = g_new(Slot, 1);
  *slot = (Slot){.option = option, .entry = entries->entries->len, .choices = g_string_new(NULL)};
  g_ptr_array_add(entries->slots, slot);
  const bool is_flag = option->kind == LV_OPTION_FLAG;
  const GOptionEntry entry = {.long_name = option->name,
                              .arg = is_flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                              .arg_data = is_flag ? (void *)&slot->is_set : (void *)&slot->texts,
                              .description = option->summary,
                              .arg_description = option->placeholder};
  g_array_append_val(entries->entries, entry);
  return slot;
}

void lv_option_entries_add(LvOptionEntries *entries, LvOptionList options) {
  for (; options != NULL && *options != NULL; options++) {
    Slot *slot = get_slot(entries, *options);
    if ((*options)->kind != LV_OPTION_CHOICE || slot->option->kind != LV_OPTION_CHOICE)
      continue;
    g_auto(GStrv) known = g_strsplit(slot->choices->str, "|", 0);
    for (const LvTerm *choice = (*options)->choices; choice->id != NULL; choice++) {
      if (!g_strv_contains((const char *const *)known, choice->id))
        g_string_append_printf(slot->choices, "%s%s", slot->choices->len ? "|" : "", choice->id);
    }
    g_array_index(entries->entries, GOptionEntry, slot->entry).arg_description = slot->choices->str;
  }
}

void lv_option_entries_add_plain(LvOptionEntries *entries, const GOptionEntry *plain) {
  for (; plain->long_name != NULL; plain++)
    g_array_append_vals(entries->entries, plain, 1);
}

const GOptionEntry *lv_option_entries_get(const LvOptionEntries *entries) {
  return (const GOptionEntry *)entries->entries->data;
}

GStrv lv_option_entries_dup_values(const LvOptionEntries *entries, LvOptionList taken,
                                   const char *owner, GError **error) {
  static const char *const flag_texts[] = {"", NULL};
  g_autoptr(GStrvBuilder) values = g_strv_builder_new();
  for (guint i = 0; i < entries->slots->len; i++) {
    const Slot *slot = entries->slots->pdata[i];
    const char *name = slot->option->name;
    const LvOption *option = lv_option_find(taken, name);
    const char *const *text = slot->is_set ? flag_texts : (const char *const *)slot->texts;
    if (text != NULL && option == NULL) {
      lv_usage_error(error, _("--%s does not apply to “%s”."), name, owner);
      return NULL;
    }
    for (; text != NULL && *text != NULL; text++) {
      if (!lv_option_check(option, *text, error))
        return NULL;
      g_autofree char *value = g_strconcat(name, "=", *text, NULL);
      g_strv_builder_add(values, value);
    }
  }
  return g_strv_builder_end(values);
}
