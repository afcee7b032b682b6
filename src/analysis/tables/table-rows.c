#include "analysis/tables/table-rows.h"

#include "model/scratch.h"

#define TEXT_CHUNK_SIZE 4096
#define RECENT_TEXT_BITS 6

/* An origin's ids come before its times, which most tables leave at 0. */
#define ORIGIN_IDS_SIZE offsetof(LvRowOrigin, from)
#define ORIGIN_TIMES_SIZE (sizeof(LvRowOrigin) - ORIGIN_IDS_SIZE)

typedef struct {
  LvCellKind kind;
  LvScratchList items;
} Column;

struct LvTableRows {
  size_t n_rows;
  size_t capacity; /* of the columns and `origin_ids` */
  LvScratchList origin_ids;
  LvScratchList origin_times; /* up to the last row that has any */
  GStringChunk *texts;
  const char *recent_texts[1 << RECENT_TEXT_BITS]; /* by the address that they came from */
  unsigned n_columns;
  Column columns[];
};

/* A column keeps only the bytes of the member that it uses. */
static size_t cell_size(LvCellKind kind) {
  if (kind >= LV_CELL_TIME)
    return sizeof(LvCell);
  return kind <= LV_CELL_TERM || lv_cell_kind_is_number(kind) ? sizeof(uint64_t) : sizeof(LvId);
}

LvTableRows *lv_table_rows_new(const LvTableColumn *columns, unsigned n_columns) {
  LvTableRows *rows = g_malloc0(sizeof *rows + n_columns * sizeof(Column));
  rows->texts = g_string_chunk_new(TEXT_CHUNK_SIZE);
  rows->n_columns = n_columns;
  for (unsigned i = 0; i < n_columns; i++)
    rows->columns[i].kind = columns[i].kind;
  return rows;
}

static void free_rows(void *data) {
  LvTableRows *rows = data;
  for (unsigned i = 0; i < rows->n_columns; i++)
    lv_scratch_list_clear(&rows->columns[i].items);
  lv_scratch_list_clear(&rows->origin_ids);
  lv_scratch_list_clear(&rows->origin_times);
  g_string_chunk_free(rows->texts);
  g_free(rows);
}

static void grow(LvTableRows *rows) {
  const size_t n_more = MIN(rows->capacity + 8, 1024);
  for (Column *column = rows->columns; column < rows->columns + rows->n_columns; column++)
    lv_scratch_list_extend(&column->items, cell_size(column->kind), n_more);
  lv_scratch_list_extend(&rows->origin_ids, ORIGIN_IDS_SIZE, n_more);
  rows->capacity += n_more;
}

static const char *keep_text(LvTableRows *rows, const char *text) {
  const char **recent = &rows->recent_texts[(uintptr_t)text * UINT64_C(0x9e3779b97f4a7c15) >>
                                            (64 - RECENT_TEXT_BITS)];
  if (*recent == NULL || strcmp(*recent, text) != 0)
    *recent = g_string_chunk_insert_const(rows->texts, text);
  return *recent;
}

static void add_origin(LvTableRows *rows, const LvRowOrigin *origin) {
  memcpy((char *)rows->origin_ids.items + rows->n_rows * ORIGIN_IDS_SIZE, origin, ORIGIN_IDS_SIZE);
  if ((origin->from | origin->to | origin->shortest | origin->longest) == 0)
    return;
  const size_t n_skipped = rows->n_rows - rows->origin_times.n_items;
  char *times = lv_scratch_list_extend(&rows->origin_times, ORIGIN_TIMES_SIZE, n_skipped + 1);
  memset(times, 0, n_skipped * ORIGIN_TIMES_SIZE);
  memcpy(times + n_skipped * ORIGIN_TIMES_SIZE, (const char *)origin + ORIGIN_IDS_SIZE,
         ORIGIN_TIMES_SIZE);
}

void lv_table_rows_add(LvTableRows *rows, const LvCell *cells, const LvRowOrigin *origin) {
  if (rows->n_rows == rows->capacity)
    grow(rows);
  for (unsigned i = 0; i < rows->n_columns; i++) {
    const LvCellKind kind = rows->columns[i].kind;
    void *items = rows->columns[i].items.items;
    if (kind == LV_CELL_TEXT)
      ((const char **)items)[rows->n_rows] = keep_text(rows, cells[i].text);
    else if (cell_size(kind) == sizeof(LvId))
      ((LvId *)items)[rows->n_rows] = cells[i].id;
    else if (cell_size(kind) == sizeof(uint64_t))
      ((uint64_t *)items)[rows->n_rows] = cells[i].count;
    else
      ((LvCell *)items)[rows->n_rows] = cells[i];
  }
  add_origin(rows, origin);
  rows->n_rows++;
}

static void read_cells(const void *data, unsigned index, size_t first, size_t n_rows,
                       LvCell *cells) {
  const Column *column = &((const LvTableRows *)data)->columns[index];
  const void *items = column->items.items;
  const size_t size = cell_size(column->kind);
  for (size_t i = 0; i < n_rows; i++) {
    if (size == sizeof(LvId))
      cells[i].id = ((const LvId *)items)[first + i];
    else if (size == sizeof(uint64_t))
      cells[i].count = ((const uint64_t *)items)[first + i];
    else
      cells[i] = ((const LvCell *)items)[first + i];
  }
}

static LvRowOrigin read_origin(const void *data, size_t row) {
  const LvTableRows *rows = data;
  LvRowOrigin origin = {0};
  memcpy(&origin, (const char *)rows->origin_ids.items + row * ORIGIN_IDS_SIZE, ORIGIN_IDS_SIZE);
  if (row < rows->origin_times.n_items)
    memcpy((char *)&origin + ORIGIN_IDS_SIZE,
           (const char *)rows->origin_times.items + row * ORIGIN_TIMES_SIZE, ORIGIN_TIMES_SIZE);
  return origin;
}

const LvTableSource lv_table_rows_source = {read_cells, read_origin, free_rows};
