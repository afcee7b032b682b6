#include "analysis/names.h"

#include <fnmatch.h>

#include "analysis/demangler.h"

#define LONGEST_WRAPPED 1000

bool lv_name_is_control(gunichar c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x61c || c == 0x200e || c == 0x200f ||
         (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

bool lv_name_is_plain(const char *text) {
  while ((guchar)*text >= 0x20 && (guchar)*text < 0x7f)
    text++;
  return *text == '\0';
}

void lv_name_append_printable(GString *out, const char *name, const char *kept) {
  const char *pending = name;
  for (const char *next = name; *next != '\0'; next = g_utf8_next_char(next)) {
    const gunichar c = (guchar)*next < 0x80 ? (gunichar)*next : g_utf8_get_char(next);
    if (!lv_name_is_control(c) || strchr(kept, *next) != NULL)
      continue;
    g_string_append_len(out, pending, next - pending);
    g_string_append_printf(out, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
    pending = g_utf8_next_char(next);
  }
  g_string_append(out, pending);
}

/* Cuts between characters, where the bytes are UTF-8. */
static char *dup_without_middle(const char *text, size_t length, size_t longest) {
  const size_t n_kept = longest / 2 - 8;
  const char *head_end = g_utf8_find_prev_char(text, text + n_kept) ?: text;
  return g_strdup_printf("%.*s…%s", (int)(head_end - text), text,
                         g_utf8_find_next_char(text + length - n_kept, NULL));
}

static char *dup_printable(const char *text, size_t longest) {
  const size_t length = strlen(text);
  g_autofree char *brief = length > longest ? dup_without_middle(text, length, longest) : NULL;
  text = brief ?: text;
  if (lv_name_is_plain(text))
    return g_strdup(text);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *shown = g_string_sized_new(strlen(valid));
  lv_name_append_printable(shown, valid, "");
  return g_string_free(shown, FALSE);
}

char *lv_name_dup_printable(const char *text) {
  return dup_printable(text, LV_LONGEST_SHOWN);
}

char *lv_name_dup_wrappable(const char *text) {
  return dup_printable(text, LONGEST_WRAPPED);
}

char *lv_name_dup_display(const char *name) {
  g_autofree char *demangled = lv_demangle(name);
  return lv_name_dup_printable(demangled != NULL ? demangled : name);
}

void lv_name_append_display(GString *out, const char *name) {
  g_autofree char *demangled = lv_demangle(name);
  const char *text = demangled != NULL ? demangled : name;
  const bool is_fit = strlen(text) <= LV_LONGEST_SHOWN && lv_name_is_plain(text);
  g_autofree char *escaped = is_fit ? NULL : lv_name_dup_printable(text);
  g_string_append(out, escaped != NULL ? escaped : text);
}

bool lv_name_matches(const char *name, const char *glob) {
  return g_str_equal(name, glob) || fnmatch(glob, name, FNM_NOESCAPE) == 0;
}

char *lv_name_dup_folded(const char *name) {
  return g_str_is_ascii(name) ? g_ascii_strdown(name, -1) : g_utf8_casefold(name, -1);
}

/* False for a name that is too long, or not ASCII. */
static bool fold_simply(const char *name, char *folded, size_t size) {
  for (size_t i = 0; i < size && (guchar)name[i] < 0x80; i++) {
    folded[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
    if (name[i] == '\0')
      return true;
  }
  return false;
}

static bool holds(const char *name, const char *folded) {
  char room[128];
  g_autofree char *copy = fold_simply(name, room, sizeof room) ? NULL : lv_name_dup_folded(name);
  const char *text = copy != NULL ? copy : room;
  /* Most names differ before the first wildcard, which spares them the slow match. */
  const size_t n_plain = strcspn(folded, "*?[");
  return strstr(text, folded) != NULL ||
         (folded[n_plain] != '\0' && strncmp(text, folded, n_plain) == 0 &&
          lv_name_matches(text, folded));
}

bool lv_name_is_found(const char *name, const char *folded) {
  if (*folded == '\0' || holds(name, folded))
    return true;
  g_autofree char *demangled = lv_demangle(name);
  return demangled != NULL && holds(demangled, folded);
}

size_t lv_text_width(const char *text) {
  size_t width = 0;
  for (; *text != '\0'; text++) {
    /* No character before the combining marks is wide, or without width. */
    if (G_LIKELY((guchar)*text < 0xcc)) {
      width += ((guchar)*text & 0xc0) != 0x80;
    } else {
      const gunichar c = g_utf8_get_char(text);
      width += !g_unichar_iszerowidth(c) + g_unichar_iswide(c);
    }
  }
  return width;
}
