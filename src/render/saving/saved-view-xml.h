/* The XML under saved views and palettes. One description of a format both writes and reads it:
 * each call on an attribute stores `*value`, or loads it. What a file lacks stays as it is. */
#pragma once

#include <gio/gio.h>
#include <libxml/tree.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  xmlDoc *document;
  xmlNode *root;
  bool is_reading;
  char *path;
  GError *error; /* the first fault in what was read */
} LvXml;

/* Whether `path` is a regular file that begins like a document with this root. */
bool lv_xml_has_root(const char *path, const char *root);

LvXml *lv_xml_new(const char *path, const char *root, uint32_t version);

/* Refuses a DTD, and so all entities, another root and a version above `newest`. */
LvXml *lv_xml_read(const char *path, const char *root, uint32_t newest, GError **error);

/* Atomic. It replaces only an empty file, or a document with the same root, so never a trace. */
bool lv_xml_write(const LvXml *xml, GError **error);

/* Whether all that was read was sound. */
bool lv_xml_check(LvXml *xml, GError **error);

void lv_xml_free(LvXml *xml);

/* A new last child when writing. When reading, the first of that name or NULL, which every call
 * takes as an element with nothing in it. */
xmlNode *lv_xml_child(LvXml *xml, xmlNode *parent, const char *name);

/* The next sibling of the same name, or NULL. */
xmlNode *lv_xml_next(xmlNode *node);

/* As lv_xml_child when reading, but it fails and gives NULL if there are more than `most` such. */
xmlNode *lv_xml_first_of_few(LvXml *xml, xmlNode *parent, const char *name, unsigned most);

/* Records a fault in an attribute that was read, unless it `is_sound`. Returns whether there has
 * been none so far. */
bool lv_xml_require(LvXml *xml, xmlNode *node, const char *name, bool is_sound);

/* NULL is not written. Bytes may be any; text is read as valid UTF-8. */
void lv_xml_bytes(LvXml *xml, xmlNode *node, const char *name, char **value);
void lv_xml_text(LvXml *xml, xmlNode *node, const char *name, char **value);

void lv_xml_integer(LvXml *xml, xmlNode *node, const char *name, int64_t *value, int64_t least);
void lv_xml_count(LvXml *xml, xmlNode *node, const char *name, uint32_t *value, uint32_t least);
void lv_xml_number(LvXml *xml, xmlNode *node, const char *name, double *value, double least,
                   double most);

/* `words` end with NULL. Returns the value, so that it serves any enum. */
unsigned lv_xml_word(LvXml *xml, xmlNode *node, const char *name, unsigned value,
                     const char *const *words);
void lv_xml_switch(LvXml *xml, xmlNode *node, const char *name, bool *value);

/* A switch that is written only when it is on. */
void lv_xml_flag(LvXml *xml, xmlNode *node, const char *name, bool *value);

/* A flag for each bit, from the lowest. `names` end with NULL. */
void lv_xml_flags(LvXml *xml, xmlNode *node, const char *const *names, uint32_t *bits);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvXml, lv_xml_free)
