#include "render/saving/saved-view-xml.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <libxml/parser.h>

#include "model/guard.h"

#define HEAD_SIZE 4096
#define LARGEST_MEGABYTES 256
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)

static const xmlChar *to_xml(const char *text) {
  return (const xmlChar *)text;
}

/* Files */

bool lv_xml_has_root(const char *path, const char *root) {
  FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
  if (!file)
    return false;
  char head[HEAD_SIZE];
  head[fread(head, 1, sizeof head - 1, file)] = '\0';
  fclose(file);
  g_autofree char *pattern = g_strdup_printf("^(\\xef\\xbb\\xbf)?\\s*(<[?!].*)?<%s[\\s/>]", root);
  return g_regex_match_simple(pattern, head, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

LvXml *lv_xml_new(const char *path, const char *root, uint32_t version) {
  LvXml *xml = g_new0(LvXml, 1);
  xml->path = g_strdup(path);
  xml->document = xmlNewDoc(to_xml("1.0"));
  xml->root = xmlNewNode(NULL, to_xml(root));
  xmlDocSetRootElement(xml->document, xml->root);
  lv_xml_count(xml, xml->root, "version", &version, 1);
  return xml;
}

void lv_xml_free(LvXml *xml) {
  xmlFreeDoc(xml->document);
  g_clear_error(&xml->error);
  g_free(xml->path);
  g_free(xml);
}

static void fail(LvXml *xml, long line, const char *reason) {
  if (xml->error)
    return;
  g_autofree char *name = g_filename_display_basename(xml->path);
  g_autofree char *place = line > 0 ? g_strdup_printf("%s:%ld", name, line) : g_strdup(name);
  g_autofree char *valid = g_strchomp(g_strdelimit(g_utf8_make_valid(reason, -1), "\n", ' '));
  xml->error = g_error_new(G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s: %s", place, valid);
}

static void refuse_dtd(void *data, const xmlChar *name, const xmlChar *public_id,
                       const xmlChar *system_id) {
  xmlParserCtxt *parser = data;
  fail(parser->_private, 0, _("A DOCTYPE is not allowed in this file."));
  xmlStopParser(parser);
}

/* XML allows no empty lines before its declaration. After it, they keep the lines' numbers. */
static void put_declaration_first(char *content) {
  char *first =
      content + (g_str_has_prefix(content, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
  const size_t n_blanks = strspn(first, " \t\r\n");
  const char *end = g_str_has_prefix(first + n_blanks, "<?xml") ? strchr(first, '>') : NULL;
  if (!end)
    return;
  g_autofree char *blanks = g_strndup(first, n_blanks);
  const size_t length = (size_t)(end + 1 - first) - n_blanks;
  memmove(first, first + n_blanks, length);
  memcpy(first + length, blanks, n_blanks);
}

static void parse(LvXml *xml, char *content, gsize size) {
  put_declaration_first(content);
  g_autoptr(xmlParserCtxt) parser = xmlNewParserCtxt();
  parser->_private = xml;
  parser->sax->internalSubset = refuse_dtd;
  xml->document = xmlCtxtReadMemory(parser, content, (int)size, NULL, NULL,
                                    XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                        XML_PARSE_NOBLANKS | XML_PARSE_BIG_LINES | XML_PARSE_HUGE);
  xml->root = xmlDocGetRootElement(xml->document);
  const xmlError *fault = xmlCtxtGetLastError(parser);
  if (!xml->root && fault && fault->message)
    fail(xml, fault->line, fault->message);
}

static void check_root(LvXml *xml, const char *root, uint32_t newest) {
  if (!xml->root || !xmlStrEqual(xml->root->name, to_xml(root))) {
    /* Translators: the name of an XML element. */
    g_autofree char *reason = g_strdup_printf(_("This is not a <%s> file."), root);
    fail(xml, 0, reason);
    return;
  }
  uint32_t version = 0;
  lv_xml_count(xml, xml->root, "version", &version, 1);
  lv_xml_require(xml, xml->root, "version", version > 0);
  if (version > newest)
    fail(xml, 0, _("This file needs a newer version of Loomview."));
}

static bool check_size(const char *path, GError **error) {
  GStatBuf status;
  if (g_stat(path, &status) != 0 || status.st_size <= LARGEST_MEGABYTES << 20)
    return true;
  lv_refuse_file(error, path, _("It is larger than the limit of %u MB."), LARGEST_MEGABYTES);
  return false;
}

LvXml *lv_xml_read(const char *path, const char *root, uint32_t newest, GError **error) {
  g_autoptr(LvXml) xml = g_new0(LvXml, 1);
  xml->path = g_strdup(path);
  xml->is_reading = true;
  /* A trace that was picked by mistake may be too large to read. */
  if (lv_xml_has_root(path, root) || access(path, R_OK) != 0) {
    g_autofree char *content = NULL;
    gsize size = 0;
    if (!check_size(path, error))
      return NULL;
    if (!g_file_get_contents(path, &content, &size, error))
      return NULL;
    parse(xml, content, size);
  }
  check_root(xml, root, newest);
  return lv_xml_check(xml, error) ? g_steal_pointer(&xml) : NULL;
}

bool lv_xml_check(LvXml *xml, GError **error) {
  if (xml->error)
    g_propagate_error(error, g_error_copy(xml->error));
  return !xml->error;
}

/* Why the file that is there must stay, or NULL. */
static const char *find_objection(const LvXml *xml, const GStatBuf *old) {
  const bool is_empty = S_ISREG(old->st_mode) && old->st_size == 0;
  if (!is_empty && !lv_xml_has_root(xml->path, (const char *)xml->root->name))
    return _("It is another kind of file. Choose another name.");
  return access(xml->path, W_OK) == 0 ? NULL : g_strerror(errno);
}

bool lv_xml_write(const LvXml *xml, GError **error) {
  GStatBuf old;
  const bool exists = g_stat(xml->path, &old) == 0;
  const char *objection = exists ? find_objection(xml, &old) : NULL;
  g_autoptr(GError) failure = NULL;
  if (!objection) {
    xmlChar *content = NULL;
    int size = 0;
    xmlDocDumpFormatMemoryEnc(xml->document, &content, &size, "UTF-8", true);
    g_autofree char *behind_links = realpath(xml->path, NULL);
    g_file_set_contents_full(behind_links ? behind_links : xml->path, (const char *)content, size,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                             exists ? (int)(old.st_mode & ACCESSPERMS) : DEFFILEMODE, &failure);
    xmlFree(content);
    if (!failure)
      return true;
  }
  g_autofree char *name = g_filename_display_basename(xml->path);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("“%s” was not saved. %s"), name,
              objection ? objection : failure->message);
  return false;
}

/* Elements */

static xmlNode *find_from(xmlNode *node, const xmlChar *name) {
  while (node && !xmlStrEqual(node->name, name))
    node = xmlNextElementSibling(node);
  return node;
}

xmlNode *lv_xml_child(LvXml *xml, xmlNode *parent, const char *name) {
  return xml->is_reading ? find_from(xmlFirstElementChild(parent), to_xml(name))
                         : xmlNewChild(parent, NULL, to_xml(name), NULL);
}

xmlNode *lv_xml_next(xmlNode *node) {
  return find_from(xmlNextElementSibling(node), node->name);
}

xmlNode *lv_xml_first_of_few(LvXml *xml, xmlNode *parent, const char *name, unsigned most) {
  xmlNode *first = lv_xml_child(xml, parent, name);
  xmlNode *surplus = first;
  for (unsigned i = 0; surplus && i < most; i++)
    surplus = lv_xml_next(surplus);
  if (!surplus)
    return first;
  g_autofree char *tag = g_strdup_printf("<%s>", name);
  g_autofree char *reason = g_strdup_printf(_("It has more than the limit of %'u %s."), most, tag);
  fail(xml, xmlGetLineNo(surplus), reason);
  return NULL;
}

/* Attributes */

bool lv_xml_require(LvXml *xml, xmlNode *node, const char *name, bool is_sound) {
  if (xml->is_reading && node && !is_sound) {
    /* Translators: the names of an XML attribute and of its element. */
    g_autofree char *reason =
        g_strdup_printf(_("“%s” of <%s> is missing or wrong."), name, (const char *)node->name);
    fail(xml, xmlGetLineNo(node), reason);
  }
  return !xml->error;
}

/* Returns the text that was read. It is NULL if there is none, and when `text` was written. */
static char *exchange(LvXml *xml, xmlNode *node, const char *name, const char *text) {
  if (!xml->is_reading) {
    if (text)
      xmlNewProp(node, to_xml(name), to_xml(text));
    return NULL;
  }
  xmlChar *found = xmlGetNoNsProp(node, to_xml(name));
  char *copy = g_strdup((const char *)found);
  xmlFree(found);
  return copy;
}

/* XML cannot hold most control characters at all, nor bytes that are no UTF-8. */
static char *escape(const char *bytes) {
  GString *text = g_string_new(NULL);
  while (*bytes) {
    const gunichar character = g_utf8_get_char_validated(bytes, -1);
    if (!g_unichar_validate(character) || g_unichar_iscntrl(character) || character == '%' ||
        character == 0xfffe || character == 0xffff) {
      g_string_append_printf(text, "%%%02X", (uint8_t)*bytes++);
    } else {
      g_string_append_unichar(text, character);
      bytes = g_utf8_next_char(bytes);
    }
  }
  return g_string_free(text, FALSE);
}

void lv_xml_bytes(LvXml *xml, xmlNode *node, const char *name, char **value) {
  g_autofree char *escaped = *value ? escape(*value) : NULL;
  g_autofree char *text = exchange(xml, node, name, escaped);
  g_autofree char *bytes = g_uri_unescape_string(text, NULL);
  if (text && lv_xml_require(xml, node, name, bytes != NULL)) {
    g_free(*value);
    *value = g_steal_pointer(&bytes);
  }
}

void lv_xml_text(LvXml *xml, xmlNode *node, const char *name, char **value) {
  lv_xml_bytes(xml, node, name, value);
  if (xml->is_reading && *value) {
    g_autofree char *bytes = *value;
    *value = g_utf8_make_valid(bytes, -1);
  }
}

static int64_t exchange_integer(LvXml *xml, xmlNode *node, const char *name, int64_t value,
                                int64_t least, int64_t most) {
  g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, value);
  g_autofree char *text = exchange(xml, node, name, digits);
  if (text)
    lv_xml_require(xml, node, name, g_ascii_string_to_signed(text, 10, least, most, &value, NULL));
  return value;
}

void lv_xml_integer(LvXml *xml, xmlNode *node, const char *name, int64_t *value, int64_t least) {
  const int64_t read = exchange_integer(xml, node, name, *value, least, INT64_MAX);
  if (xml->is_reading)
    *value = read;
}

void lv_xml_count(LvXml *xml, xmlNode *node, const char *name, uint32_t *value, uint32_t least) {
  const int64_t read = exchange_integer(xml, node, name, *value, least, UINT32_MAX);
  if (xml->is_reading)
    *value = read;
}

void lv_xml_number(LvXml *xml, xmlNode *node, const char *name, double *value, double least,
                   double most) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *text = exchange(xml, node, name, g_ascii_dtostr(digits, sizeof digits, *value));
  if (!text)
    return;
  char *end = NULL;
  const double read = g_ascii_strtod(text, &end);
  if (lv_xml_require(xml, node, name, end != text && !*end && read >= least && read <= most))
    *value = read;
}

unsigned lv_xml_word(LvXml *xml, xmlNode *node, const char *name, unsigned value,
                     const char *const *words) {
  g_autofree char *text = exchange(xml, node, name, words[value]);
  for (unsigned i = 0; text && words[i]; i++)
    if (g_str_equal(text, words[i]))
      return i;
  lv_xml_require(xml, node, name, !text);
  return value;
}

void lv_xml_switch(LvXml *xml, xmlNode *node, const char *name, bool *value) {
  const bool read = lv_xml_word(xml, node, name, *value, (const char *[]){"no", "yes", NULL});
  if (xml->is_reading)
    *value = read;
}

void lv_xml_flag(LvXml *xml, xmlNode *node, const char *name, bool *value) {
  if (xml->is_reading || *value)
    lv_xml_switch(xml, node, name, value);
}

void lv_xml_flags(LvXml *xml, xmlNode *node, const char *const *names, uint32_t *bits) {
  for (unsigned bit = 0; names[bit]; bit++) {
    bool is_set = *bits >> bit & 1;
    lv_xml_flag(xml, node, names[bit], &is_set);
    if (xml->is_reading)
      *bits |= (uint32_t)is_set << bit;
  }
}
