#include "files.h"

#include <glib/gi18n-lib.h>

#include "model/guard.h"
#include "readers/folder.h"
#include "readers/plugins.h"
#include "readers/scanner.h"
#include "readers/text-source.h"

#define READ_SIZE 16384
#define ENDING_LENGTH 4
/* A .pcf or .row is kept in memory whole. */
#define LARGEST_COMPANION (2 * LV_LONGEST_LINE)

static bool has_ending(const char *name, const char *ending) {
  const size_t length = lv_unpacked_name_length(name);
  return length >= ENDING_LENGTH &&
         g_ascii_strncasecmp(name + length - ENDING_LENGTH, ending, ENDING_LENGTH) == 0;
}

static char *dup_stem(const char *path) {
  char *stem = g_path_get_basename(path);
  const bool is_named_as_usual =
      has_ending(stem, ".prv") || has_ending(stem, ".pcf") || has_ending(stem, ".row");
  const size_t length = lv_unpacked_name_length(stem) - (is_named_as_usual ? ENDING_LENGTH : 0);
  stem[length] = '\0';
  return stem;
}

char *prv_dup_usual_companion(const char *path, const char *ending) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *stem = dup_stem(path);
  return g_strconcat(folder, G_DIR_SEPARATOR_S, stem, ending, NULL);
}

char *prv_find_companion(const char *path, const char *ending) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *stem = dup_stem(path);
  const size_t length = strlen(stem);
  g_autofree char *usual = prv_dup_usual_companion(path, ending);
  if (g_file_test(usual, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&usual);

  g_auto(GStrv) paths = lv_folder_list(folder, NULL);
  const char *found = NULL;
  for (char **other = paths; other && *other; other++) {
    g_autofree char *name = g_path_get_basename(*other);
    if (lv_unpacked_name_length(name) == length + ENDING_LENGTH && has_ending(name, ending) &&
        (found ? strncmp(name, stem, length) : g_ascii_strncasecmp(name, stem, length)) == 0)
      found = *other;
  }
  return g_strdup(found);
}

static char *read_text(const char *path, bool only_first_line, char **damage, GError **error) {
  g_autoptr(LvTextSource) source = lv_text_source_open(path, error);
  if (!source)
    return NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t got = READ_SIZE; got == READ_SIZE;) {
    char buffer[READ_SIZE];
    got = lv_text_source_read(source, buffer, READ_SIZE);
    /* Empty lines may come before the first. */
    size_t n_blanks = 0;
    while (only_first_line && text->len == 0 && n_blanks < got && g_ascii_isspace(buffer[n_blanks]))
      n_blanks++;
    const char *newline = only_first_line ? memchr(buffer + n_blanks, '\n', got - n_blanks) : NULL;
    if (newline)
      got = (size_t)(newline - buffer);
    if (only_first_line && text->len + got > LV_LONGEST_LINE) {
      lv_refuse_long_line(error, path, 1);
      return NULL;
    }
    if (text->len + got >= LARGEST_COMPANION) {
      lv_refuse_file(error, path, _("It is larger than the limit of %u MB."),
                     (unsigned)(LARGEST_COMPANION >> 20));
      return NULL;
    }
    g_string_append_len(text, buffer + n_blanks, (gssize)(got - n_blanks));
  }
  if (!lv_text_source_check(source, error))
    return NULL;
  if (damage)
    *damage = g_strdup(lv_text_source_failure(source));
  /* Neither a NUL nor a lone CR may hide the lines after it. */
  for (char *byte = text->str; byte < text->str + text->len; byte++) {
    if (*byte == '\0')
      *byte = ' ';
    else if (*byte == '\r' && byte[1] != '\n')
      *byte = '\n';
  }
  return g_string_free(g_steal_pointer(&text), FALSE);
}

char *prv_read_text(const char *path, char **damage, GError **error) {
  char *text = read_text(path, false, damage, error);
  if (text && *damage)
    prv_drop_unended_line(text);
  return text;
}

bool prv_drop_unended_line(char *text) {
  char *newline = strrchr(text, '\n');
  char *line = newline ? newline + 1 : text;
  const bool is_there = *g_strstrip(line) != '\0';
  *line = '\0';
  return is_there;
}

char *prv_read_first_line(const char *path, GError **error) {
  return read_text(path, true, NULL, error);
}

char *prv_next_line(char **text) {
  char *line = strsep(text, "\n");
  return line ? g_strstrip(line) : NULL;
}
