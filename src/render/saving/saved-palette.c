#include "render/saving/saved-palette.h"

#include "render/color.h"
#include "render/saving/saved-view-format.h"

#define VERSION 1
#define ROOT "loomview-palette"
/* Each is tried on every name. */
#define MOST_RULES 10000
#define RGB_LENGTH (sizeof "#rrggbb" - 1)

static void write_color(LvXml *xml, xmlNode *node, const char *key, char *name, char *rgb) {
  lv_xml_bytes(xml, node, key, &name);
  lv_xml_text(xml, node, "rgb", &rgb);
}

static void write_colors(LvXml *xml, xmlNode *parent, const LvView *view) {
  for (char **rule = view->color_rules; *rule; rule++) {
    char *rgb = *rule + strlen(*rule) - RGB_LENGTH;
    g_autofree char *glob = g_strndup(*rule, rgb - 1 - *rule);
    write_color(xml, lv_xml_child(xml, parent, "rule"), "glob", glob, rgb);
  }
  g_autoptr(GList) names = lv_name_styles_list(view->styles.colors);
  for (const GList *name = names; name; name = name->next) {
    g_autofree char *rgb =
        g_strdup_printf("#%06x", lv_name_styles_color(&view->styles, name->data) & 0xffffff);
    write_color(xml, lv_xml_child(xml, parent, "color"), "name", name->data, rgb);
  }
}

static bool read_color(LvXml *xml, xmlNode *node, const char *key, char **name, char **rgb) {
  lv_xml_bytes(xml, node, key, name);
  lv_xml_text(xml, node, "rgb", rgb);
  return lv_xml_require(xml, node, key, *name != NULL) &&
         lv_xml_require(xml, node, "rgb",
                        *rgb && g_regex_match_simple("^#[0-9a-fA-F]{6}\\z", *rgb, 0, 0));
}

static void read_colors(LvXml *xml, xmlNode *parent, LvView *view) {
  for (xmlNode *node = lv_xml_first_of_few(xml, parent, "rule", MOST_RULES); node;
       node = lv_xml_next(node)) {
    g_autofree char *glob = NULL;
    g_autofree char *rgb = NULL;
    if (!read_color(xml, node, "glob", &glob, &rgb))
      return;
    g_autofree char *rule = g_strconcat(glob, "=", rgb, NULL);
    lv_xml_require(xml, node, "glob", lv_view_add_color_rule(view, rule, NULL));
  }
  for (xmlNode *node = lv_xml_child(xml, parent, "color"); node; node = lv_xml_next(node)) {
    g_autofree char *name = NULL;
    g_autofree char *rgb = NULL;
    if (read_color(xml, node, "name", &name, &rgb))
      lv_name_styles_set_color(&view->styles, name, LV_RGB(g_ascii_strtoull(rgb + 1, NULL, 16)));
  }
}

void lv_xml_exchange_colors(LvXml *xml, xmlNode *parent, LvView *view) {
  if (xml->is_reading)
    read_colors(xml, parent, view);
  else
    write_colors(xml, parent, view);
}

bool lv_saved_palette_write(const LvView *view, const char *path, GError **error) {
  g_autoptr(LvXml) xml = lv_xml_new(path, ROOT, VERSION);
  write_colors(xml, xml->root, view);
  return lv_xml_write(xml, error);
}

bool lv_saved_palette_read(LvView *view, const char *path, GError **error) {
  g_autoptr(LvXml) xml = lv_xml_read(path, ROOT, VERSION, error);
  if (!xml)
    return false;
  g_autoptr(LvView) trial = lv_view_copy(view);
  read_colors(xml, xml->root, trial);
  if (!lv_xml_check(xml, error))
    return false;
  read_colors(xml, xml->root, view);
  return true;
}
