#include "analysis/table-writers.h"

#include <glib/gi18n.h>

#include "analysis/names.h"

/* A longer cell sticks out, so that one long name does not push every row off the screen. */
#define MAX_ALIGNED_WIDTH 64
#define COLUMN_GAP 2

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

static void append_blanks(GString *line, size_t n_blanks) {
  const size_t length = line->len;
  memset(g_string_set_size(line, length + n_blanks)->str + length, ' ', n_blanks);
}

/* Returns all cells, line after line, each with its NUL. */
static GString *measure_cells(const LvTable *table, size_t *widths) {
  GString *cells = g_string_new(NULL);
  for (size_t line = 0; line <= table->n_rows; line++) {
    for (unsigned column = 0; column < table->n_columns; column++) {
      g_autofree char *cell = dup_display(table, line, column);
      const size_t width = lv_text_width(cell);
      widths[column] = MAX(widths[column], MIN(width, MAX_ALIGNED_WIDTH));
      g_string_append_len(cells, cell, (gssize)strlen(cell) + 1);
    }
  }
  return cells;
}

static void write_text(const LvTable *table, FILE *out) {
  g_autofree size_t *widths = g_new0(size_t, table->n_columns);
  g_autoptr(GString) cells = measure_cells(table, widths);
  g_autoptr(GString) line = g_string_new(NULL);
  for (const char *cell = cells->str; cell < cells->str + cells->len && !ferror(out);) {
    size_t n_owed = 0;
    for (unsigned column = 0; column < table->n_columns; column++, cell += strlen(cell) + 1) {
      const size_t width = lv_text_width(cell);
      const size_t n_spare = widths[column] - MIN(width, widths[column]);
      append_blanks(line, n_owed + (is_number(table, column) ? n_spare : 0));
      g_string_append(line, cell);
      n_owed = COLUMN_GAP + (is_number(table, column) ? 0 : n_spare);
    }
    end_line(line, "\n", out);
  }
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
  g_autoptr(GString) field = g_string_new(is_formula(text) ? "'" : "");
  lv_name_append_printable(field, text, "\t\n");
  /* Spreadsheets also split at semicolons and tabs, where a formula could then begin. */
  if (strpbrk(field->str, ",;\t\"\n") == NULL) {
    g_string_append(line, field->str);
    return;
  }
  g_string_replace(field, "\"", "\"\"", 0);
  g_string_append_printf(line, "\"%s\"", field->str);
}

static void write_csv(const LvTable *table, FILE *out) {
  g_autoptr(GString) line = g_string_new(NULL);
  g_autoptr(GString) cell = g_string_new(NULL);
  for (unsigned column = 0; column < table->n_columns; column++)
    g_string_append_printf(line, "%s%s", column > 0 ? "," : "", table->columns[column].id);
  end_line(line, "\n", out);

  for (size_t row = 0; row < table->n_rows && !ferror(out); row++) {
    for (unsigned column = 0; column < table->n_columns; column++) {
      if (column > 0)
        g_string_append_c(line, ',');
      if (is_number(table, column)) {
        lv_table_append_exact(table, row, column, line);
      } else {
        lv_table_append_exact(table, row, column, g_string_truncate(cell, 0));
        append_csv_text(line, cell->str);
      }
    }
    end_line(line, "\n", out);
  }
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

static void write_json(const LvTable *table, FILE *out) {
  g_autoptr(GString) line = g_string_new("[");
  for (size_t row = 0; row < table->n_rows && !ferror(out); row++) {
    lv_table_append_json_members(table, row, g_string_append(line, "\n  {"));
    end_line(line, row + 1 < table->n_rows ? "}," : "}\n", out);
  }
  end_line(line, "]\n", out);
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
