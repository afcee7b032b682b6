#include "analysis/tables/table-speller.h"

/* Figures repeat within a few rows or not at all; names and containers from far above. */
#define NUMBER_BITS 6
#define NAME_BITS 15
#define TEXT_PER_MEMORY 64

typedef struct {
  LvTickSum bits;      /* of the cell */
  LvSpelling spelling; /* empty until it is spelt out */
} Memory;

typedef struct {
  GString *text;
  unsigned n_bits;
  Memory *memories;
} Column;

struct LvTableSpeller {
  const LvTable *table;
  LvSpellFunc spell;
  Column *columns;
  LvSpeltColumn *spelt;
  LvCell cells[LV_SPELLER_ROWS];
};

LvTableSpeller *lv_table_speller_new(const LvTable *table, LvSpellFunc spell) {
  LvTableSpeller *speller = g_new(LvTableSpeller, 1);
  speller->table = table;
  speller->spell = spell;
  speller->columns = g_new(Column, table->n_columns);
  speller->spelt = g_new(LvSpeltColumn, table->n_columns);
  for (unsigned i = 0; i < table->n_columns; i++) {
    const unsigned most = lv_cell_kind_is_number(table->columns[i].kind) ? NUMBER_BITS : NAME_BITS;
    const unsigned n_bits = MIN(most, g_bit_storage(table->n_rows));
    speller->columns[i] = (Column){g_string_new(NULL), n_bits, g_new0(Memory, 1U << n_bits)};
  }
  return speller;
}

void lv_table_speller_free(LvTableSpeller *speller) {
  for (unsigned i = 0; i < speller->table->n_columns; i++) {
    g_string_free(speller->columns[i].text, TRUE);
    g_free(speller->columns[i].memories);
  }
  g_free(speller->columns);
  g_free(speller->spelt);
  g_free(speller);
}

static Memory *find_memory(const Column *column, LvCell cell) {
  return &column->memories[cell.count * UINT64_C(0x9e3779b97f4a7c15) >> (64 - column->n_bits)];
}

/* The name that a cell ends in, if it is of a kind that may have very many. */
static const char *find_name(const LvTrace *trace, LvCellKind kind, LvId id) {
  if (kind == LV_CELL_NAME)
    return lv_trace_string(trace, id);
  if (id == LV_EMPTY_PATH || id >= trace->n_paths)
    return lv_trace_string(trace, LV_EMPTY_STRING);
  return lv_path_name(trace, id);
}

/* Names may lie all over the memory. In a short loop, the waits for them overlap. */
static void read_cells(LvTableSpeller *speller, unsigned index, size_t first, size_t n_rows) {
  const LvTable *table = speller->table;
  memset(speller->cells, 0, n_rows * sizeof(LvCell));
  table->source->read(table->data, index, first, n_rows, speller->cells);
  const LvCellKind kind = table->columns[index].kind;
  for (size_t i = 0; (kind == LV_CELL_NAME || kind == LV_CELL_CALL_PATH) && i < n_rows; i++) {
    const LvTrace *trace = table->row_traces ? lv_table_row_trace(table, first + i) : table->trace;
    __builtin_prefetch(find_memory(&speller->columns[index], speller->cells[i]));
    const char *name = find_name(trace, kind, speller->cells[i].id);
    __builtin_prefetch(name);
    __builtin_prefetch(name + 31); /* strlen reads that far */
  }
}

static void spell_column(LvTableSpeller *speller, unsigned index, size_t first, size_t n_rows) {
  const LvTable *table = speller->table;
  const Column *column = &speller->columns[index];
  GString *text = column->text;
  if (text->len > (size_t)TEXT_PER_MEMORY << column->n_bits) {
    g_string_truncate(text, 0);
    memset(column->memories, 0, sizeof(Memory) << column->n_bits);
  }
  read_cells(speller, index, first, n_rows);
  const bool ids_differ = table->row_traces && !lv_cell_kind_is_number(table->columns[index].kind);
  for (size_t i = 0; i < n_rows; i++) {
    const LvCell cell = speller->cells[i];
    Memory *memory = find_memory(column, cell);
    if (memory->bits != cell.ticks || memory->spelling.length == 0 || ids_differ) {
      const size_t start = text->len;
      const size_t width = speller->spell(table, first + i, index, cell, text);
      *memory = (Memory){cell.ticks, {start, (uint32_t)(text->len - start), (uint32_t)width}};
    }
    speller->spelt[index].rows[i] = memory->spelling;
  }
  const size_t length = text->len;
  g_string_truncate(g_string_set_size(text, length + LV_SPELLING_SLACK), length);
  speller->spelt[index].text = text->str;
}

const LvSpeltColumn *lv_table_speller_spell(LvTableSpeller *speller, size_t first, size_t n_rows) {
  for (unsigned index = 0; index < speller->table->n_columns; index++)
    spell_column(speller, index, first, n_rows);
  return speller->spelt;
}
