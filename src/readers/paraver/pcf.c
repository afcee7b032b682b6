#include "pcf.h"

#include <string.h>

#include "files.h"

#define MOST_DECIMALS 30

struct PrvPcf {
  char *text; /* the labels point into it */
  GHashTable *states;
  GHashTable *colors;
  GHashTable *types;
  GPtrArray *blocks; /* of PrvPcfValues; the last is the one being read */
  uint64_t first_bad_line;
};

typedef bool (*ReadLineFunc)(PrvPcf *pcf, const char *line);

/* Moves `*text` to the next word. A negative number gives its two's complement. */
static bool take_number(const char **text, uint64_t *number) {
  if (!g_ascii_isdigit((*text)[**text == '-']))
    return false;
  *number = g_ascii_strtoull(*text, (char **)text, 10);
  *text += strspn(*text, " \t");
  return true;
}

static bool read_label(GHashTable *labels, const char *line) {
  uint64_t number = 0;
  if (!take_number(&line, &number))
    return false;
  if (*line)
    g_hash_table_insert(labels, PRV_KEY(number), (char *)line);
  return true;
}

static bool read_state(PrvPcf *pcf, const char *line) {
  return read_label(pcf->states, line);
}

static bool read_color(PrvPcf *pcf, const char *line) {
  uint64_t state = 0;
  if (!take_number(&line, &state) || (*line == '{' && !strchr(line, '}')))
    return false;
  LvColor color = 0;
  for (int i = 0; i < 3; i++) {
    uint64_t channel = 0;
    line += strspn(line, "{, \t");
    if (!take_number(&line, &channel))
      return false;
    color = color << 8 | (LvColor)MIN(channel, 255);
  }
  g_hash_table_insert(pcf->colors, PRV_KEY(state), GUINT_TO_POINTER(color | LV_COLOR_DECLARED));
  return true;
}

static PrvPcfValues *last_block(const PrvPcf *pcf) {
  return pcf->blocks->pdata[pcf->blocks->len - 1];
}

static bool read_type(PrvPcf *pcf, const char *line) {
  uint64_t gradient = 0;
  uint64_t number = 0;
  if (!take_number(&line, &gradient) || !take_number(&line, &number))
    return false;
  const PrvPcfType type = {line, last_block(pcf)};
  g_hash_table_insert(pcf->types, PRV_KEY(number), g_memdup2(&type, sizeof type));
  return true;
}

static bool read_value(PrvPcf *pcf, const char *line) {
  return read_label(last_block(pcf)->labels, line);
}

static bool skip_line(PrvPcf *pcf, const char *line) {
  return true;
}

static void open_block(PrvPcf *pcf) {
  PrvPcfValues *block = g_new0(PrvPcfValues, 1);
  block->labels = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(pcf->blocks, block);
}

static void free_block(void *block) {
  g_hash_table_unref(((PrvPcfValues *)block)->labels);
  g_free(block);
}

/* NULL unless the line is a keyword. */
static ReadLineFunc find_section(const char *line) {
  static const struct {
    const char *keyword;
    ReadLineFunc read_line;
  } sections[] = {{"STATES", read_state},
                  {"STATES_COLOR", read_color},
                  {"EVENT_TYPE", read_type},
                  {"VALUES", read_value}};
  if (line[strspn(line, G_CSET_A_2_Z G_CSET_a_2_z "_")] != '\0')
    return NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
    if (g_ascii_strcasecmp(line, sections[i].keyword) == 0)
      return sections[i].read_line;
  return skip_line;
}

static void parse(PrvPcf *pcf) {
  ReadLineFunc read_line = skip_line;
  char *rest = pcf->text;
  uint64_t line_number = 1;
  for (const char *line; (line = prv_next_line(&rest)); line_number++) {
    if (*line == '\0' || *line == '#')
      continue;
    const ReadLineFunc section = g_ascii_isdigit(*line) ? NULL : find_section(line);
    if (section == read_type)
      open_block(pcf);
    if (section)
      read_line = section;
    else if (g_str_has_prefix(line, "PRECISION"))
      last_block(pcf)->precision =
          (int)MIN(g_ascii_strtoull(line + strlen("PRECISION"), NULL, 10), MOST_DECIMALS);
    else if (!read_line(pcf, line) && pcf->first_bad_line == 0)
      pcf->first_bad_line = line_number;
  }
}

PrvPcf *prv_pcf_new(char *text) {
  PrvPcf *pcf = g_new0(PrvPcf, 1);
  pcf->text = text;
  pcf->states = g_hash_table_new(NULL, NULL);
  pcf->colors = g_hash_table_new(NULL, NULL);
  pcf->types = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  pcf->blocks = g_ptr_array_new_with_free_func(free_block);
  open_block(pcf);
  parse(pcf);
  return pcf;
}

void prv_pcf_free(PrvPcf *pcf) {
  g_hash_table_unref(pcf->states);
  g_hash_table_unref(pcf->colors);
  g_hash_table_unref(pcf->types);
  g_ptr_array_unref(pcf->blocks);
  g_free(pcf->text);
  g_free(pcf);
}

const char *prv_pcf_state(const PrvPcf *pcf, uint64_t state) {
  return g_hash_table_lookup(pcf->states, PRV_KEY(state));
}

LvColor prv_pcf_state_color(const PrvPcf *pcf, uint64_t state) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(pcf->colors, PRV_KEY(state)));
}

const PrvPcfType *prv_pcf_type(const PrvPcf *pcf, uint64_t type) {
  return g_hash_table_lookup(pcf->types, PRV_KEY(type));
}

const char *prv_pcf_value(const PrvPcfType *type, uint64_t value) {
  return type ? g_hash_table_lookup(type->values->labels, PRV_KEY(value)) : NULL;
}

LvColor prv_pcf_value_color(const PrvPcf *pcf, uint64_t value) {
  return g_hash_table_size(pcf->states) == 0 ? prv_pcf_state_color(pcf, value) : 0;
}

uint64_t prv_pcf_first_bad_line(const PrvPcf *pcf) {
  return pcf->first_bad_line;
}
