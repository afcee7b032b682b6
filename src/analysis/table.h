/* The result of an analysis: typed columns, whose rows point back into the trace. Once filled it
 * never changes, so any thread may read it. */
#pragma once

#include "analysis/term.h"
#include "analysis/units.h"

/* Each kind names the member of LvCell that holds it. */
typedef enum {
  LV_CELL_TEXT,      /* text: the analysis's own words; the table keeps a copy */
  LV_CELL_TERM,      /* term: static; NULL for none */
  LV_CELL_NAME,      /* id: a string of the trace */
  LV_CELL_CONTAINER, /* id */
  LV_CELL_CALL_PATH, /* id */
  LV_CELL_CATEGORY,  /* id: an LvCategory */
  LV_CELL_COUNT,     /* count: LV_NO_COUNT is no data */
  LV_CELL_BYTES,     /* count: LV_NO_COUNT is no data */
  LV_CELL_BANDWIDTH, /* rate: bytes a second; NaN is no data */
  LV_CELL_RATIO,     /* ratio: 1 is the whole; NaN is no data */
  LV_CELL_REAL,      /* real: a plain number; NaN is no data */
  LV_CELL_TIME,      /* ticks: a place on the trace's axis */
  LV_CELL_DURATION,  /* ticks: LV_NO_TICKS is no data; a difference may be negative */
  LV_CELL_MEAN,      /* mean: a duration that need not be whole ticks; NaN is no data */
  LV_CELL_QUANTITY,  /* quantity: for a column whose rows differ in kind */
} LvCellKind;

/* `kind` is a number's, but for TIME and MEAN. A duration is in seconds. NaN is no data. */
typedef struct {
  double amount;
  LvCellKind kind;
} LvQuantity;

#define LV_NO_COUNT UINT64_MAX
#define LV_NO_TICKS (-((LvTickSum)1 << 126))
#define LV_UNKNOWN_TICKS (LV_NO_TICKS + 1) /* no data too, but people read “unknown” */

/* In a column of containers or call paths, which is empty for LV_NONE. */
#define LV_BETWEEN_CALLS (LV_NONE - 1)
#define LV_UNATTRIBUTED (LV_NONE - 2)

typedef union {
  LvTickSum ticks;
  long double mean;
  const char *text;
  const LvTerm *term;
  LvId id;
  uint64_t count;
  double ratio;
  double rate;
  double real;
  LvQuantity quantity;
} LvCell;

typedef struct {
  const char *id;    /* the stable name for scripts */
  const char *title; /* for people; marked with N_ */
  LvCellKind kind;
} LvTableColumn;

/* What a row is about, and so where a click on it leads. Each id is LV_NONE where the row is not
 * about just one. A value or path stands for all that have the same names. */
typedef struct {
  LvId container;
  LvId value;
  LvId path;
  LvId peer;   /* messages: the receiver, with `container` the sender */
  LvTime from; /* equal where the row is about the whole range */
  LvTime to;
  LvTime shortest; /* only the calls that last [shortest, longest); both 0 for all */
  LvTime longest;
} LvRowOrigin;

#define LV_NO_ORIGIN ((LvRowOrigin){LV_NONE, LV_NONE, LV_NONE, LV_NONE, 0, 0, 0, 0})

/* Works out a table's rows whenever they are read, on any thread, from data that never changes. */
typedef struct {
  /* Sets a column's `cells`, which are zeroed, for the rows from `first` on. */
  void (*read)(const void *data, unsigned column, size_t first, size_t n_rows, LvCell *cells);
  LvRowOrigin (*origin)(const void *data, size_t row);
  GDestroyNotify free;
} LvTableSource;

/* Read the members directly. */
typedef struct {
  LvTrace *trace;
  LvTableColumn *columns;
  unsigned n_columns;
  size_t n_rows;
  bool is_tree;     /* each row is followed by those of the call paths below its origin's */
  GPtrArray *notes; /* translated sentences: what was assumed, or why there is no data */

  /*< private >*/
  const LvTableSource *source;
  void *data;
  GPtrArray *row_traces; /* NULL while all rows are of `trace` */
} LvTable;

/* Keeps a reference to `trace` and a copy of `columns`, whose strings must be static. */
LvTable *lv_table_new(LvTrace *trace, const LvTableColumn *columns, unsigned n_columns);

/* The same for one that stores no rows, and takes none: it has `n_rows` from the static `source`.
 * It takes `data`. */
LvTable *lv_table_new_computed(LvTrace *trace, const LvTableColumn *columns, unsigned n_columns,
                               size_t n_rows, const LvTableSource *source, void *data);

/* A table lasts until it has been freed once more than it has been referenced. */
LvTable *lv_table_ref(LvTable *table);
void lv_table_free(LvTable *table);

/* `cells` has one for each column. */
void lv_table_add_row(LvTable *table, const LvCell *cells, LvRowOrigin origin);

/* For a row whose names, containers and call paths are those of another trace, to which the table
 * keeps a reference. They can be shown and written, but lv_table_cell gives LV_NONE for them. Its
 * times and its origin are still those of the table's own trace. */
void lv_table_add_foreign_row(LvTable *table, LvTrace *trace, const LvCell *cells,
                              LvRowOrigin origin);

/* The trace that a row's names come from. */
LvTrace *lv_table_row_trace(const LvTable *table, size_t row);

void lv_table_add_note(LvTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Each of an array of sentences. */
void lv_table_add_notes(LvTable *table, const GPtrArray *notes);
/* "`what`: 1,234." */
void lv_table_add_count_note(LvTable *table, const char *what, uint64_t count);

/* There must be one with this id. */
unsigned lv_table_column(const LvTable *table, const char *id);

LvCell lv_table_cell(const LvTable *table, size_t row, unsigned column);
LvRowOrigin lv_table_origin(const LvTable *table, size_t row);

static inline bool lv_cell_kind_is_number(LvCellKind kind) {
  return kind >= LV_CELL_COUNT;
}

/* For a column of numbers, with times in seconds. NaN is no data. */
LvQuantity lv_table_quantity(const LvTable *table, size_t row, unsigned column);

/* For people, with a readable unit; empty for no data. */
char *lv_quantity_dup_display(LvQuantity quantity);

/* For people: one line of plain text, with readable units and demangled names. */
char *lv_table_dup_display(const LvTable *table, size_t row, unsigned column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvTable, lv_table_free)
