#include "row.h"

#include <string.h>

#include "files.h"

/* They also begin the default names. */
static const char *const KEYWORDS[PRV_N_LEVELS] = {"APPL", "NODE", "TASK", "THREAD"};

struct PrvRow {
  char *text; /* the names point into it */
  GPtrArray *names[PRV_N_LEVELS];
  bool is_cut;
};

/* The lines after one heading. */
typedef struct {
  uint64_t size; /* as the heading says */
  uint64_t n_lines;
  GPtrArray *names;  /* one for each line; NULL if the level is not used */
  GPtrArray *filled; /* the lines that are not empty */
} Section;

static void add_line(Section *section, char *line) {
  if (section->names && section->n_lines < section->size)
    g_ptr_array_add(section->names, line);
  if (section->names && *line && section->filled->len < section->size)
    g_ptr_array_add(section->filled, line);
  section->n_lines++;
}

/* An empty line stands for a missing name only where the others are too few. */
static void close_section(Section *section) {
  if (section->names && section->filled->len == section->size) {
    g_ptr_array_set_size(section->names, 0);
    g_ptr_array_extend(section->names, section->filled, NULL, NULL);
  }
  g_ptr_array_set_size(section->filled, 0);
}

/* A level of another size than the header's would put its names on the wrong objects. */
static void open_section(Section *section, PrvRow *row, const GMatchInfo *heading,
                         const PrvHeader *header) {
  const uint64_t sizes[PRV_N_LEVELS] = {header->applications->len, header->n_nodes,
                                        header->tasks->len, header->n_threads};
  g_autofree char *keyword = g_match_info_fetch(heading, 1);
  g_autofree char *size = g_match_info_fetch(heading, 2);
  *section = (Section){.size = g_ascii_strtoull(size, NULL, 10), .filled = section->filled};
  for (PrvLevel level = 0; level < PRV_N_LEVELS; level++)
    if (g_ascii_strcasecmp(keyword, KEYWORDS[level]) == 0 && section->size == sizes[level])
      section->names = row->names[level];
  if (section->names)
    g_ptr_array_set_size(section->names, 0);
}

/* `line` has no line end. It is whole only as the last name of its level. */
static void end_within(PrvRow *row, Section *section, char *line) {
  const bool begins_heading = g_ascii_strncasecmp(line, "LEVEL ", MIN(strlen(line), 6)) == 0;
  const uint64_t n_names = section->n_lines + 1;
  if (n_names < section->size || (n_names > section->size && begins_heading))
    row->is_cut = true;
  else
    add_line(section, line);
}

static bool is_damaged_heading(const Section *section, const char *line) {
  return section->n_lines >= section->size && *line != '#' && strstr(line, "LEVEL") &&
         strstr(line, "SIZE");
}

static void parse(PrvRow *row, const PrvHeader *header) {
  g_autoptr(GRegex) heading = g_regex_new("^LEVEL\\s+([A-Z0-9_]+)\\s+SIZE\\s+(\\d+)",
                                          G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr(GPtrArray) filled = g_ptr_array_new();
  Section section = {.filled = filled};
  char *rest = row->text;
  for (char *line; (line = prv_next_line(&rest));) {
    g_autoptr(GMatchInfo) match = NULL;
    if (g_ascii_toupper(*line) == 'L' && g_regex_match(heading, line, 0, &match)) {
      close_section(&section);
      open_section(&section, row, match, header);
      row->is_cut |= !rest && section.size > 0;
    } else if (rest) {
      row->is_cut |= is_damaged_heading(&section, line);
      add_line(&section, line);
    } else if (*line) {
      end_within(row, &section, line);
    }
  }
  row->is_cut |= section.names && section.n_lines < section.size;
  close_section(&section);
}

PrvRow *prv_row_new(char *text, const PrvHeader *header) {
  PrvRow *row = g_new0(PrvRow, 1);
  row->text = text;
  for (PrvLevel level = 0; level < PRV_N_LEVELS; level++)
    row->names[level] = g_ptr_array_new();
  parse(row, header);
  return row;
}

void prv_row_free(PrvRow *row) {
  for (PrvLevel level = 0; level < PRV_N_LEVELS; level++)
    g_ptr_array_unref(row->names[level]);
  g_free(row->text);
  g_free(row);
}

const char *prv_row_name(const PrvRow *row, PrvLevel level, uint32_t index) {
  if (index >= row->names[level]->len)
    return NULL;
  const char *name = row->names[level]->pdata[index];
  const char *rest = name;
  if (g_str_has_prefix(name, KEYWORDS[level])) {
    rest += strlen(KEYWORDS[level]);
    rest += strspn(rest, " .0123456789");
  }
  return *rest ? name : NULL;
}

bool prv_row_is_cut(const PrvRow *row) {
  return row->is_cut;
}
