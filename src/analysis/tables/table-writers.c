#include "analysis/tables/table-writers.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/ordered-output.h"
#include "analysis/tables/spreadsheet.h"
#include "analysis/tables/table-cells.h"
#include "analysis/tables/table-pivot.h"
#include "analysis/tables/table-speller.h"
#include "model/parallel.h"

/* A longer cell ends its line, so that one long name does not push every row off the screen. */
#define MAX_ALIGNED_WIDTH 64
/* The most bytes that a column's names may take in one block of several rows. */
#define BLOCK_TEXT_SIZE ((size_t)4 << 20)

const char *const lv_table_format_names[] = {"text", "csv", "json", "latex", NULL};

static bool is_number(const LvTable *table, unsigned column) {
  return lv_cell_kind_is_number(table->columns[column].kind);
}

/* Takes the end of `text` away, to be appended again with escapes. */
static char *cut_from(GString *text, size_t start) {
  char *end = g_strdup(text->str + start);
  g_string_truncate(text, start);
  return end;
}

/* Lines are made in blocks, on all cores, of cells and what stands between them. */

typedef struct {
  const LvTable *table;
  LvSpellFunc spell;
  const char *between;
  const char *line_end;
  size_t longest_text;
  size_t block_rows;
  size_t *widths;            /* text: of the columns, and then as each worker has found them */
  LvTableSpeller **spellers; /* by worker; NULL until it has work */
} Writer;

static size_t find_longest_text(const LvTable *table) {
  size_t longest = table->trace ? table->trace->info.longest_text : 0;
  for (guint row = 0; table->row_traces && row < table->row_traces->len; row++)
    longest = MAX(longest, lv_table_row_trace(table, row)->info.longest_text);
  return MAX(longest, 1);
}

static Writer make_writer(const LvTable *table, LvSpellFunc spell, const char *between,
                          const char *line_end) {
  const size_t longest_text = find_longest_text(table);
  return (Writer){.table = table,
                  .spell = spell,
                  .between = between,
                  .line_end = line_end,
                  .longest_text = longest_text,
                  .block_rows = CLAMP(BLOCK_TEXT_SIZE / longest_text, 1, LV_SPELLER_ROWS),
                  .spellers = g_new0(LvTableSpeller *, lv_parallel_n_workers())};
}

static void clear_writer(Writer *writer) {
  for (unsigned i = 0; i < lv_parallel_n_workers(); i++)
    g_clear_pointer(&writer->spellers[i], lv_table_speller_free);
  g_free(writer->spellers);
  g_free(writer->widths);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, clear_writer)

static size_t count_blocks(const Writer *writer) {
  return (writer->table->n_rows + writer->block_rows - 1) / writer->block_rows;
}

static size_t count_rows(const Writer *writer, size_t block) {
  return MIN(writer->table->n_rows - block * writer->block_rows, writer->block_rows);
}

static const LvSpeltColumn *spell_block(const Writer *writer, size_t block, unsigned worker) {
  LvTableSpeller **speller = &writer->spellers[worker];
  *speller = *speller ?: lv_table_speller_new(writer->table, writer->spell);
  return lv_table_speller_spell(*speller, block * writer->block_rows, count_rows(writer, block));
}

/* Copying a fixed size needs no call, so both places have LV_SPELLING_SLACK. */
static inline char *put(char *out, const char *text, size_t length) {
  if (G_LIKELY(length <= LV_SPELLING_SLACK))
    return (char *)memcpy(out, text, LV_SPELLING_SLACK) + length;
  return mempcpy(out, text, length);
}

static inline char *put_blanks(char *out, size_t n_blanks) {
  memset(out, ' ', LV_SPELLING_SLACK);
  if (G_UNLIKELY(n_blanks > LV_SPELLING_SLACK))
    memset(out, ' ', n_blanks);
  return out + n_blanks;
}

static bool is_too_wide(size_t width) {
  return width > MAX_ALIGNED_WIDTH;
}

static bool ends_line(const Writer *writer, LvSpelling cell) {
  return writer->widths && is_too_wide(cell.width);
}

static size_t find_column_end(const Writer *writer, unsigned column) {
  size_t end = column * strlen(writer->between);
  for (unsigned i = 0; i <= column; i++)
    end += writer->widths[i];
  return end;
}

static void append_lines(const Writer *writer, const LvSpeltColumn *columns, size_t n_rows,
                         GString *text) {
  const LvTable *table = writer->table;
  char between[4] = {0};
  const size_t n_between = g_strlcpy(between, writer->between, sizeof between);
  const size_t n_end = strlen(writer->line_end);
  size_t room = n_rows * n_end + LV_SPELLING_SLACK;
  for (unsigned i = 0; i < table->n_columns; i++) {
    room += n_rows * (n_between + (writer->widths ? writer->widths[i] : 0));
    for (size_t row = 0; row < n_rows; row++) {
      room += columns[i].rows[row].length;
      if (ends_line(writer, columns[i].rows[row]))
        room += n_end + find_column_end(writer, i);
    }
  }
  char *out = g_string_set_size(text, room)->str;
  for (size_t row = 0; row < n_rows; row++) {
    for (unsigned i = 0; i < table->n_columns; i++) {
      const LvSpelling cell = columns[i].rows[row];
      const size_t n_spare =
          writer->widths && !is_too_wide(cell.width) ? writer->widths[i] - cell.width : 0;
      if (is_number(table, i))
        out = put_blanks(out, n_spare);
      out = put(out, columns[i].text + cell.start, cell.length);
      if (i + 1 == table->n_columns)
        break;
      if (G_UNLIKELY(ends_line(writer, cell)))
        out = put_blanks(mempcpy(out, writer->line_end, n_end), find_column_end(writer, i));
      else if (!is_number(table, i))
        out = put_blanks(out, n_spare);
      out = (char *)memcpy(out, between, sizeof between) + n_between;
    }
    out = mempcpy(out, writer->line_end, n_end);
  }
  g_string_truncate(text, out - text->str);
}

static void append_block(size_t block, unsigned worker, GString *text, void *data) {
  const Writer *writer = data;
  append_lines(writer, spell_block(writer, block, worker), count_rows(writer, block), text);
}

static void write_blocks(Writer *writer, LvPartFunc append, FILE *out) {
  lv_write_in_order(count_blocks(writer), writer->block_rows * writer->longest_text, append, writer,
                    out);
}

/* Text */

static size_t spell_text(const LvTable *table, size_t row, unsigned column, LvCell cell,
                         GString *out) {
  const size_t start = out->len;
  lv_table_append_cell_display(table, row, column, cell, out);
  return lv_text_width(out->str + start);
}

static void measure_block(size_t block, unsigned worker, void *data) {
  const Writer *writer = data;
  const LvTable *table = writer->table;
  const LvSpeltColumn *columns = spell_block(writer, block, worker);
  const size_t n_rows = count_rows(writer, block);
  size_t *widths = writer->widths + (size_t)(worker + 1) * table->n_columns;
  for (unsigned i = 0; i < table->n_columns; i++) {
    size_t widest = widths[i];
    for (size_t row = 0; row < n_rows; row++)
      if (!is_too_wide(columns[i].rows[row].width))
        widest = MAX(widest, columns[i].rows[row].width);
    widths[i] = widest;
  }
}

/* Cells are spelt out twice, first for their widths: keeping them all would cost more. */
static void write_text(const LvTable *table, FILE *out) {
  const unsigned n_workers = lv_parallel_n_workers();
  g_auto(Writer) writer = make_writer(table, spell_text, "  ", "\n");
  size_t *widths = writer.widths = g_new0(size_t, (size_t)(n_workers + 1) * table->n_columns);
  lv_parallel_for(count_blocks(&writer), measure_block, &writer);
  for (unsigned i = 0; i < table->n_columns; i++) {
    const char *title = _(table->columns[i].title);
    widths[i] = lv_text_width(title);
    for (size_t worker = 0; worker < n_workers; worker++)
      widths[i] = MAX(widths[i], widths[(worker + 1) * table->n_columns + i]);
    const int n_spare = (int)(widths[i] - lv_text_width(title));
    const bool is_last = i + 1 == table->n_columns;
    fprintf(out, "%*s%s%*s%s", is_number(table, i) ? n_spare : 0, "", title,
            is_number(table, i) || is_last ? 0 : n_spare, "",
            is_last ? writer.line_end : writer.between);
  }
  write_blocks(&writer, append_block, out);
}

/* CSV */

static void append_csv_text(GString *line, const char *text) {
  const size_t start = line->len;
  lv_name_append_printable(g_string_append(line, lv_spreadsheet_is_formula(text) ? "'" : ""), text,
                           "\t\n");
  /* Spreadsheets also split at semicolons and tabs, where a formula could then begin. */
  if (strpbrk(line->str + start, ",;\t\"\n") == NULL)
    return;
  g_autoptr(GString) field = g_string_new(line->str + start);
  g_string_truncate(line, start);
  g_string_replace(field, "\"", "\"\"", 0);
  g_string_append_printf(line, "\"%s\"", field->str);
}

static size_t spell_csv(const LvTable *table, size_t row, unsigned column, LvCell cell,
                        GString *out) {
  const size_t start = out->len;
  lv_table_append_cell_exact(table, row, column, cell, out);
  if (!is_number(table, column)) {
    g_autofree char *text = cut_from(out, start);
    append_csv_text(out, text);
  }
  return 0;
}

static void write_csv(const LvTable *table, FILE *out) {
  for (unsigned column = 0; column < table->n_columns; column++)
    fprintf(out, "%s%s", column > 0 ? "," : "", table->columns[column].id);
  fputs("\n", out);
  g_auto(Writer) writer = make_writer(table, spell_csv, ",", "\n");
  write_blocks(&writer, append_block, out);
}

/* JSON, written directly: a JSON library's doubles cannot hold an epoch-sized time. */

static void append_json_string(GString *out, const char *text) {
  g_string_append_c(out, '"');
  for (; *text != '\0'; text = g_utf8_next_char(text)) {
    const gunichar c = (guchar)*text < 0x80 ? (gunichar)*text : g_utf8_get_char(text);
    if (c == '"' || c == '\\')
      g_string_append_c(out, '\\');
    if (lv_name_is_control(c))
      g_string_append_printf(out, "\\u%04x", c);
    else if (c < 0x80)
      g_string_append_c(out, *text);
    else
      g_string_append_unichar(out, c);
  }
  g_string_append_c(out, '"');
}

static void append_json_member(const LvTable *table, size_t row, unsigned column, LvCell cell,
                               GString *out) {
  append_json_string(out, table->columns[column].id);
  g_string_append_len(out, ": ", 2);
  const size_t start = out->len;
  lv_table_append_cell_exact(table, row, column, cell, out);
  if (!is_number(table, column)) {
    g_autofree char *text = cut_from(out, start);
    append_json_string(out, text);
  } else if (out->len == start) {
    g_string_append(out, "null");
  }
}

void lv_table_append_json_members(const LvTable *table, size_t row, GString *out) {
  for (unsigned column = 0; column < table->n_columns; column++)
    append_json_member(table, row, column, lv_table_own_cell(table, row, column),
                       g_string_append(out, column > 0 ? ", " : ""));
}

static size_t spell_json(const LvTable *table, size_t row, unsigned column, LvCell cell,
                         GString *out) {
  append_json_member(table, row, column, cell, column == 0 ? g_string_append(out, "\n  {") : out);
  return 0;
}

static void append_json_block(size_t block, unsigned worker, GString *text, void *data) {
  append_block(block, worker, text, data);
  if (block + 1 == count_blocks(data))
    text->str[text->len - 1] = '\n'; /* in place of the comma */
}

static void write_json(const LvTable *table, FILE *out) {
  fputs("[", out);
  g_auto(Writer) writer = make_writer(table, spell_json, ", ", "},");
  write_blocks(&writer, append_json_block, out);
  fputs("]\n", out);
}

/* LaTeX, with no need for a package */

static const char *latex_spelling(gunichar c) {
  static const struct {
    gunichar c;
    const char *spelling;
  } specials[] = {
      {'#', "\\#"},
      {'$', "\\$"},
      {'%', "\\%"},
      {'&', "\\&"},
      {'_', "\\_"},
      {'{', "\\{"},
      {'}', "\\}"},
      {'\\', "\\textbackslash{}"},
      {'^', "\\textasciicircum{}"},
      {'~', "\\textasciitilde{}"},
      {'<', "\\textless{}"},
      {'>', "\\textgreater{}"},
      {'|', "\\textbar{}"},
      {'`', "\\textasciigrave{}"},
      {'"', "\\texttt{\\char34}"},
      {'[', "{[}"}, /* the \\ before a row would take these two as its own */
      {'*', "{*}"},
      {0xb5, "$\\mu$"},
      {0xa0, "~"},
      {0x202f, "\\,"}, /* groups digits in some locales */
  };
  for (size_t i = 0; i < G_N_ELEMENTS(specials); i++) {
    if (specials[i].c == c)
      return specials[i].spelling;
  }
  return NULL;
}

static void append_latex_text(GString *line, const char *text) {
  for (; *text != '\0'; text = g_utf8_next_char(text)) {
    const gunichar c = g_utf8_get_char(text);
    const char *spelling = latex_spelling(c);
    if (spelling != NULL)
      g_string_append(line, spelling);
    else
      g_string_append_unichar(line, c);
    const bool starts_ligature = text[0] == text[1] && strchr("-',", text[0]) != NULL;
    if (starts_ligature)
      g_string_append(line, "{}");
  }
}

static size_t spell_latex(const LvTable *table, size_t row, unsigned column, LvCell cell,
                          GString *out) {
  const size_t start = out->len;
  lv_table_append_cell_display(table, row, column, cell, out);
  g_autofree char *text = cut_from(out, start);
  append_latex_text(out, text);
  return 0;
}

static void write_latex(const LvTable *table, FILE *out) {
  g_auto(Writer) writer = make_writer(table, spell_latex, " & ", " \\\\\n");
  g_autoptr(GString) text = g_string_new("\\begin{tabular}{");
  for (unsigned column = 0; column < table->n_columns; column++)
    g_string_append_c(text, is_number(table, column) ? 'r' : 'l');
  g_string_append(text, "}\n\\hline\n");
  for (unsigned column = 0; column < table->n_columns; column++)
    append_latex_text(g_string_append(text, column > 0 ? writer.between : ""),
                      _(table->columns[column].title));
  fprintf(out, "%s%s\\hline\n", text->str, writer.line_end);
  write_blocks(&writer, append_block, out);
  fputs("\\hline\n\\end{tabular}\n", out);
}

void lv_table_write(const LvTable *table, LvTableFormat format, FILE *out) {
  static void (*const writers[])(const LvTable *, FILE *) = {
      [LV_TABLE_TEXT] = write_text,
      [LV_TABLE_CSV] = write_csv,
      [LV_TABLE_JSON] = write_json,
      [LV_TABLE_LATEX] = write_latex,
  };
  const bool is_for_people = format == LV_TABLE_TEXT || format == LV_TABLE_LATEX;
  g_autoptr(LvTable) pivot = is_for_people ? lv_table_pivot_traces(table) : NULL;
  writers[format](pivot ?: table, out);
}
