#include "analysis/table-writers.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "model/parallel.h"

/* A longer cell sticks out, so that one long name does not push every row off the screen. */
#define MAX_ALIGNED_WIDTH 64
#define COLUMN_GAP 2

#define ROWS_PER_BLOCK 1024
#define BLOCKS_PER_ROUND 32
#define SPELLING_BITS 6

const char *const lv_table_format_names[] = {"text", "csv", "json", "latex", NULL};

static bool is_number(const LvTable *table, unsigned column) {
  return lv_cell_kind_is_number(table->columns[column].kind);
}

/* Writes `line` with its ending, and empties it. */
static void end_line(GString *line, const char *ending, FILE *out) {
  g_string_append(line, ending);
  fwrite(line->str, 1, line->len, out);
  g_string_truncate(line, 0);
}

/* Rows are formatted in blocks, on all cores, and written in order. */

typedef struct {
  const LvTable *table;
  size_t index;
  size_t first;
  size_t end;
} Block;

typedef void (*BlockFunc)(Block block, GString *text, void *data);

typedef struct {
  const LvTable *table;
  BlockFunc append;
  void *data;
  size_t first_block;
  GString *texts[BLOCKS_PER_ROUND];
} Round;

static size_t count_blocks(const LvTable *table) {
  return (table->n_rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
}

static Block block_at(const LvTable *table, size_t index) {
  return (Block){table, index, index * ROWS_PER_BLOCK,
                 MIN((index + 1) * ROWS_PER_BLOCK, table->n_rows)};
}

static void format_block(size_t item, unsigned worker, void *data) {
  Round *round = data;
  round->texts[item] = round->texts[item] ?: g_string_new(NULL);
  round->append(block_at(round->table, round->first_block + item), round->texts[item], round->data);
}

static void write_blocks(const LvTable *table, BlockFunc append, void *data, FILE *out) {
  Round round = {.table = table, .append = append, .data = data};
  for (; round.first_block < count_blocks(table) && !ferror(out);
       round.first_block += BLOCKS_PER_ROUND) {
    const size_t n_blocks = MIN(count_blocks(table) - round.first_block, BLOCKS_PER_ROUND);
    lv_parallel_for(n_blocks, format_block, &round);
    for (size_t i = 0; i < n_blocks; i++)
      end_line(round.texts[i], "", out);
  }
  for (size_t i = 0; i < BLOCKS_PER_ROUND && round.texts[i]; i++)
    g_string_free(round.texts[i], TRUE);
}

/* Where a cell's text lies in that of its block. */
typedef struct {
  size_t start;
  size_t length;
} Span;

/* Long tables repeat their names and figures, and spelling one out costs more than copying. */
typedef struct {
  uint64_t bits[2]; /* of the cell */
  Span span;        /* empty until it is spelt out */
} Spelling;

/* Also fetches the block's names, which lie all over the memory, side by side. */
static Spelling *new_spellings(Block block) {
  const LvTable *table = block.table;
  for (unsigned column = 0; column < table->n_columns; column++) {
    for (size_t row = block.first; table->columns[column].kind == LV_CELL_NAME && row < block.end;
         row++) {
      const LvId name = lv_table_cell(table, row, column).id;
      if (name != LV_NONE)
        __builtin_prefetch(lv_trace_string(table->trace, name));
    }
  }
  return g_new0(Spelling, (size_t)table->n_columns << SPELLING_BITS);
}

/* That of an equal cell above, or else an empty one for the caller to set. */
static Span *find_span(Spelling *spellings, const LvTable *table, size_t row, unsigned column) {
  const LvCell cell = lv_table_cell(table, row, column);
  uint64_t bits[2];
  G_STATIC_ASSERT(sizeof bits == sizeof cell);
  memcpy(bits, &cell, sizeof bits);
  const size_t hash = bits[0] * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SPELLING_BITS);
  Spelling *spelling = &spellings[((size_t)column << SPELLING_BITS) + hash];
  if (spelling->bits[0] != bits[0] || spelling->bits[1] != bits[1] ||
      (table->row_traces != NULL && !is_number(table, column)))
    *spelling = (Spelling){{bits[0], bits[1]}, {0, 0}};
  return &spelling->span;
}

static void append_again(GString *text, Span span) {
  const size_t length = text->len;
  g_string_set_size(text, length + span.length);
  memcpy(text->str + length, text->str + span.start, span.length);
}

/* Line 0 is the header. */
static char *dup_display(const LvTable *table, size_t line, unsigned column) {
  return line == 0 ? g_strdup(_(table->columns[column].title))
                   : lv_table_dup_display(table, line - 1, column);
}

/* Text */

size_t lv_text_width(const char *text) {
  size_t width = 0;
  for (; *text != '\0'; text = g_utf8_next_char(text)) {
    const gunichar c = (guchar)*text < 0x80 ? ' ' : g_utf8_get_char(text);
    width += c == ' ' ? 1 : !g_unichar_iszerowidth(c) + g_unichar_iswide(c);
  }
  return width;
}

typedef struct {
  const LvTable *table;
  GString **cells; /* of each block: row after row, each as append_cell writes it */
  size_t *widths;  /* of the columns: for all rows, and then for those of each block */
} Layout;

/* Its width in a byte, then its text with the NUL. Widens the column to fit. */
static void append_cell(GString *cells, const char *text, size_t *column_width) {
  const size_t own = lv_text_width(text);
  const size_t width = MIN(own, MAX_ALIGNED_WIDTH);
  *column_width = MAX(*column_width, width);
  g_string_append_c(cells, (char)width);
  g_string_append_len(cells, text, (gssize)strlen(text) + 1);
}

static void measure_block(size_t index, unsigned worker, void *data) {
  const Layout *layout = data;
  const LvTable *table = layout->table;
  const Block block = block_at(table, index);
  GString *cells = layout->cells[index] = g_string_new(NULL);
  g_autofree Spelling *spellings = new_spellings(block);
  g_autofree size_t *widths = g_new0(size_t, table->n_columns);
  for (size_t row = block.first; row < block.end; row++) {
    for (unsigned column = 0; column < table->n_columns; column++) {
      Span *span = find_span(spellings, table, row, column);
      if (span->length > 0) {
        append_again(cells, *span);
        continue;
      }
      g_autofree char *cell = lv_table_dup_display(table, row, column);
      span->start = cells->len;
      append_cell(cells, cell, &widths[column]);
      span->length = cells->len - span->start;
    }
  }
  memcpy(&layout->widths[(index + 1) * table->n_columns], widths,
         table->n_columns * sizeof *widths);
}

/* The lines are made of blanks first, and the cells are laid over them. */
static void append_aligned(const Layout *layout, const GString *cells, size_t n_lines,
                           GString *text) {
  const LvTable *table = layout->table;
  size_t room = cells->len;
  for (unsigned column = 0; column < table->n_columns; column++)
    room += n_lines * (layout->widths[column] + COLUMN_GAP);
  const size_t start = text->len;
  char *out = memset(g_string_set_size(text, start + room)->str + start, ' ', room);
  for (const char *cell = cells->str; cell < cells->str + cells->len;) {
    size_t n_owed = 0;
    for (unsigned column = 0; column < table->n_columns; column++, cell++) {
      const size_t n_spare = layout->widths[column] - (guchar)*cell++;
      const bool is_right = is_number(table, column);
      const size_t length = strlen(cell);
      out = mempcpy(out + n_owed + (is_right ? n_spare : 0), cell, length);
      cell += length;
      n_owed = COLUMN_GAP + (is_right ? 0 : n_spare);
    }
    *out++ = '\n';
  }
  g_string_truncate(text, out - text->str);
}

static void append_text_block(Block block, GString *text, void *data) {
  const Layout *layout = data;
  append_aligned(layout, layout->cells[block.index], block.end - block.first, text);
}

static void write_text(const LvTable *table, FILE *out) {
  const size_t n_blocks = count_blocks(table);
  g_autofree GString **cells = g_new(GString *, n_blocks);
  g_autofree size_t *widths = g_new0(size_t, (n_blocks + 1) * table->n_columns);
  Layout layout = {table, cells, widths};
  lv_parallel_for(n_blocks, measure_block, &layout);
  g_autoptr(GString) titles = g_string_new(NULL);
  for (unsigned column = 0; column < table->n_columns; column++) {
    append_cell(titles, _(table->columns[column].title), &widths[column]);
    for (size_t i = 1; i <= n_blocks; i++)
      widths[column] = MAX(widths[column], widths[i * table->n_columns + column]);
  }
  g_autoptr(GString) header = g_string_new(NULL);
  append_aligned(&layout, titles, 1, header);
  end_line(header, "", out);
  write_blocks(table, append_text_block, &layout, out);
  for (size_t i = 0; i < n_blocks; i++)
    g_string_free(cells[i], TRUE);
}

/* CSV */

static bool is_formula(const char *text) {
  text += strspn(text, " \t\n");
  if (text[0] == '\0' || text[1] == '\0' || strchr("=+-@", text[0]) == NULL)
    return false;
  char *end = NULL;
  g_ascii_strtod(text, &end);
  const bool is_plain_number = *end == '\0' && (g_ascii_isdigit(text[1]) || text[1] == '.');
  return !is_plain_number;
}

static void append_csv_text(GString *line, const char *text) {
  const size_t start = line->len;
  lv_name_append_printable(g_string_append(line, is_formula(text) ? "'" : ""), text, "\t\n");
  /* Spreadsheets also split at semicolons and tabs, where a formula could then begin. */
  if (strpbrk(line->str + start, ",;\t\"\n") == NULL)
    return;
  g_autoptr(GString) field = g_string_new(line->str + start);
  g_string_truncate(line, start);
  g_string_replace(field, "\"", "\"\"", 0);
  g_string_append_printf(line, "\"%s\"", field->str);
}

static void append_csv_block(Block block, GString *text, void *unused) {
  const LvTable *table = block.table;
  g_autoptr(GString) cell = g_string_new(NULL);
  g_autofree Spelling *spellings = new_spellings(block);
  for (size_t row = block.first; row < block.end; row++) {
    for (unsigned column = 0; column < table->n_columns; column++) {
      const size_t start = text->len;
      Span *span = find_span(spellings, table, row, column);
      if (span->length > 0) {
        append_again(text, *span);
      } else if (is_number(table, column)) {
        lv_table_append_exact(table, row, column, text);
      } else {
        lv_table_append_exact(table, row, column, g_string_truncate(cell, 0));
        append_csv_text(text, cell->str);
      }
      *span = (Span){start, text->len - start};
      g_string_append_c(text, column + 1 < table->n_columns ? ',' : '\n');
    }
  }
}

static void write_csv(const LvTable *table, FILE *out) {
  g_autoptr(GString) line = g_string_new(NULL);
  for (unsigned column = 0; column < table->n_columns; column++)
    g_string_append_printf(line, "%s%s", column > 0 ? "," : "", table->columns[column].id);
  end_line(line, "\n", out);
  write_blocks(table, append_csv_block, NULL, out);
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

void lv_table_append_json_members(const LvTable *table, size_t row, GString *out) {
  g_autoptr(GString) cell = g_string_new(NULL);
  for (unsigned column = 0; column < table->n_columns; column++) {
    if (column > 0)
      g_string_append(out, ", ");
    append_json_string(out, table->columns[column].id);
    g_string_append(out, ": ");
    lv_table_append_exact(table, row, column, g_string_truncate(cell, 0));
    if (is_number(table, column))
      g_string_append(out, cell->len > 0 ? cell->str : "null");
    else
      append_json_string(out, cell->str);
  }
}

static void append_json_block(Block block, GString *text, void *unused) {
  for (size_t row = block.first; row < block.end; row++) {
    lv_table_append_json_members(block.table, row, g_string_append(text, "\n  {"));
    g_string_append(text, row + 1 < block.table->n_rows ? "}," : "}\n");
  }
}

static void write_json(const LvTable *table, FILE *out) {
  fputs("[", out);
  write_blocks(table, append_json_block, NULL, out);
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

static void write_latex(const LvTable *table, FILE *out) {
  g_autoptr(GString) text = g_string_new("\\begin{tabular}{");
  for (unsigned column = 0; column < table->n_columns; column++)
    g_string_append_c(text, is_number(table, column) ? 'r' : 'l');
  end_line(text, "}\n\\hline\n", out);

  for (size_t line = 0; line <= table->n_rows && !ferror(out); line++) {
    for (unsigned column = 0; column < table->n_columns; column++) {
      g_autofree char *cell = dup_display(table, line, column);
      append_latex_text(g_string_append(text, column > 0 ? " & " : ""), cell);
    }
    end_line(text, line == 0 ? " \\\\\n\\hline\n" : " \\\\\n", out);
  }
  end_line(text, "\\hline\n\\end{tabular}\n", out);
}

void lv_table_write(const LvTable *table, LvTableFormat format, FILE *out) {
  static void (*const writers[])(const LvTable *, FILE *) = {
      [LV_TABLE_TEXT] = write_text,
      [LV_TABLE_CSV] = write_csv,
      [LV_TABLE_JSON] = write_json,
      [LV_TABLE_LATEX] = write_latex,
  };
  writers[format](table, out);
}
