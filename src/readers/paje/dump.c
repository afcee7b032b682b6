/* Reads pj_dump's CSV in two passes, since rows name containers that are listed later.
 *
 * The times of Container rows are not used: they have six significant digits, so they would move
 * the trace's ends. */
#include "session.h"

#include <glib/gi18n-lib.h>

#include "last-line.h"
#include "model/guard.h"
#include "model/scratch-sort.h"
#include "model/scratch.h"

#define MOST_STRAY_LINES 3
#define FEWEST_COMMAS 4

typedef struct {
  LvId parent; /* strings */
  LvId type;
  LvId name;
  LvId attributes;
  guint parent_row; /* plus one; 0 for the root */
  LvId container;   /* LV_NONE until it is made */
  bool is_visited;
} ContainerRow;

typedef struct {
  LvTrackWriter *track;
  LvTime start;
  LvTime end;
  double level;
} VariableRow;

typedef struct {
  PajeSession *session;
  bool is_first_pass;
  GArray *containers; /* of ContainerRow */
  guint n_containers_passed;
  LvScratchList variables;           /* of VariableRow */
  GHashTable *types[LV_KIND_IO + 1]; /* by kind, then by name; ids plus one */
} Dump;

typedef struct {
  Dump *dump;
  GArray *rows; /* of PajeRow, one for each line */
  PajeRowDecoder decoder;
} Worker;

bool paje_looks_like_dump(const char *head, size_t length) {
  int n_stray = 0;
  for (const char *line = head; line < head + length && *line && n_stray <= MOST_STRAY_LINES;) {
    const LvToken text = {line, strcspn(line, "\n")};
    const PajeRowKind kind = paje_row_kind(text);
    int n_commas = 0;
    for (size_t i = 0; i < text.length; i++)
      n_commas += text.text[i] == ',';
    if (kind < PAJE_ROW_DAMAGED && n_commas >= FEWEST_COMMAS)
      return true;
    n_stray += kind != PAJE_ROW_BLANK;
    line += text.length + 1;
  }
  return false;
}

static LvId type_named(Dump *dump, LvKind kind, LvId name) {
  LvId type = GPOINTER_TO_UINT(g_hash_table_lookup(dump->types[kind], GUINT_TO_POINTER(name))) - 1;
  if (type == LV_NONE) {
    const PajeType unplaced = {.kind = kind, .name = name, .parent = LV_NONE};
    type = paje_names_add_type(dump->session->names, &unplaced, LV_NONE, 0);
    g_hash_table_insert(dump->types[kind], GUINT_TO_POINTER(name), GUINT_TO_POINTER(type + 1));
  }
  return type;
}

/* A parent is the latest row before with that name, or else the last of all. */
static void find_parents(Dump *dump) {
  ContainerRow *rows = (ContainerRow *)dump->containers->data;
  g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
  for (int pass = 0; pass < 2; pass++) {
    for (guint i = 0; i < dump->containers->len; i++) {
      if (pass == 1)
        rows[i].parent_row =
            GPOINTER_TO_UINT(g_hash_table_lookup(latest, GUINT_TO_POINTER(rows[i].parent)));
      g_hash_table_insert(latest, GUINT_TO_POINTER(rows[i].name), GUINT_TO_POINTER(i + 1));
    }
  }
}

static int compare_names(const void *first, const void *second, void *data) {
  const Dump *dump = data;
  const ContainerRow *rows = (const ContainerRow *)dump->containers->data;
  LvBuilder *builder = dump->session->load->builder;
  return strverscmp(lv_builder_text(builder, rows[*(const guint *)first].name),
                    lv_builder_text(builder, rows[*(const guint *)second].name));
}

/* pj_dump lists containers in no useful order, so they are made in that of their names. */
static void make_containers(Dump *dump) {
  PajeNames *names = dump->session->names;
  ContainerRow *rows = (ContainerRow *)dump->containers->data;
  find_parents(dump);
  g_autoptr(GPtrArray) waiting = g_ptr_array_new();
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = 0; i < dump->containers->len; i++)
    g_array_append_val(order, i);
  g_array_sort_with_data(order, compare_names, dump);
  for (guint i = 0; i < order->len; i++) {
    guint above = g_array_index(order, guint, i) + 1;
    for (; above != 0 && !rows[above - 1].is_visited; above = rows[above - 1].parent_row) {
      rows[above - 1].is_visited = true;
      g_ptr_array_add(waiting, &rows[above - 1]);
    }
    /* Rows that are each other's parents end up under the root. */
    LvId parent =
        above == 0 || rows[above - 1].container == LV_NONE ? LV_ROOT : rows[above - 1].container;
    while (waiting->len > 0) {
      ContainerRow *row = g_ptr_array_steal_index(waiting, waiting->len - 1);
      const LvId type = type_named(dump, LV_KIND_CONTAINER, row->type);
      parent = row->container = paje_names_add_container(names, parent, type, row->name, LV_NONE,
                                                         LV_FROM_THE_START, row->attributes);
    }
  }
}

/* Filtered dumps have no Container rows. */
static LvId container_named(Dump *dump, LvId name) {
  PajeNames *names = dump->session->names;
  const LvId container = paje_names_container(names, name, LV_NONE);
  if (container != LV_NONE)
    return container;
  const LvId type =
      type_named(dump, LV_KIND_CONTAINER, lv_builder_string(names->builder, "Container", -1));
  return paje_names_add_container(names, LV_ROOT, type, name, LV_NONE, LV_FROM_THE_START,
                                  LV_NO_ATTRIBUTES);
}

static void apply_container(Dump *dump, const PajeRow *row) {
  PajeNames *names = dump->session->names;
  const bool is_root = row->value == names->zero && row->type == names->zero;
  if (dump->is_first_pass) {
    const ContainerRow listed = {row->container,  row->type, row->value,
                                 row->attributes, 0,         is_root ? LV_ROOT : LV_NONE,
                                 is_root};
    g_array_append_val(dump->containers, listed);
  } else if (dump->n_containers_passed < dump->containers->len) {
    /* Names repeat, and a container's rows follow its own. */
    paje_names_bind_container(
        names, row->value,
        g_array_index(dump->containers, ContainerRow, dump->n_containers_passed++).container);
  }
}

static LvId column_string(Worker *worker, size_t column) {
  PajeRowDecoder *decoder = &worker->decoder;
  return lv_token_string(decoder->columns[column], &decoder->strings, decoder->builder);
}

/* The ends are the first two columns in a row that name containers. */
static size_t find_link_ends(Worker *worker) {
  PajeNames *names = worker->dump->session->names;
  for (size_t from = PAJE_LINK_FROM; from + 1 < worker->decoder.n_columns; from++)
    if (paje_names_container(names, column_string(worker, from), LV_NONE) != LV_NONE &&
        paje_names_container(names, column_string(worker, from + 1), LV_NONE) != LV_NONE)
      return from;
  return PAJE_LINK_FROM;
}

static void apply_link(Worker *worker, const PajeRow *row) {
  Dump *dump = worker->dump;
  PajeNames *names = dump->session->names;
  paje_row_split(&worker->decoder, row->text);
  const size_t from = find_link_ends(worker);
  const char *text = worker->decoder.columns[PAJE_LINK_LABEL].text;
  const LvToken last = worker->decoder.columns[from - 1];
  const LvId value =
      paje_names_value(names, type_named(dump, LV_KIND_LINK, row->type),
                       lv_builder_string(names->builder, text, last.text + last.length - text));
  const PajeLabel label = g_array_index(names->labels, PajeLabel, value);
  LvLink link = {.value = value, .group = LV_NONE, .size = label.size, .tag = label.tag};
  link.owner = container_named(dump, row->container);
  link.send.container = container_named(dump, column_string(worker, from));
  link.send.begun.time = link.send.done.time = row->start;
  link.send.attributes = paje_row_attributes(&worker->decoder, from + 3); /* after the key */
  link.receive.container = container_named(dump, column_string(worker, from + 1));
  link.receive.begun.time = link.receive.done.time = row->end;
  lv_writer_link(names->writer, label.link_class, &link);
}

static void apply_to_track(Dump *dump, const PajeRow *row) {
  static const LvKind kinds[] = {[PAJE_ROW_STATE] = LV_KIND_STATE,
                                 [PAJE_ROW_EVENT] = LV_KIND_EVENT,
                                 [PAJE_ROW_VARIABLE] = LV_KIND_COUNTER};
  PajeNames *names = dump->session->names;
  const LvId type = type_named(dump, kinds[row->kind], row->type);
  LvTrackWriter *track = paje_names_track(names, container_named(dump, row->container), type);
  if (row->kind == PAJE_ROW_STATE) {
    lv_writer_interval(names->writer, track, row->start, row->end, row->depth,
                       paje_names_value(names, type, row->value), row->attributes);
  } else if (row->kind == PAJE_ROW_EVENT) {
    lv_writer_event(names->writer, track, row->start, paje_names_value(names, type, row->value),
                    row->attributes);
  } else {
    const VariableRow variable = {track, row->start, row->end, row->number};
    *lv_scratch_list_add(&dump->variables, VariableRow, 1) = variable;
  }
}

static int compare_variables(const void *first, const void *second) {
  const VariableRow *a = first;
  const VariableRow *b = second;
  return a->track != b->track ? LV_COMPARE((uintptr_t)a->track, (uintptr_t)b->track)
                              : LV_COMPARE(a->start, b->start);
}

static void write_variables(Dump *dump) {
  LvWriter *writer = dump->session->names->writer;
  VariableRow *rows = dump->variables.items;
  const uint64_t count = dump->variables.n_items;
  lv_scratch_sort(rows, count, sizeof *rows, compare_variables);
  for (uint64_t i = 0; i < count; i++) {
    const VariableRow *row = &rows[i];
    lv_writer_sample(writer, row->track, row->start, 1, &(LvNumber){.real = row->level});
    if (i + 1 == count || row[1].track != row->track || row[1].start > row->end)
      lv_writer_sample(writer, row->track, row->end, 0, NULL);
  }
}

static void *new_worker(void *data) {
  Worker *worker = g_new0(Worker, 1);
  worker->dump = data;
  worker->rows = g_array_new(FALSE, FALSE, sizeof(PajeRow));
  worker->decoder.builder = worker->dump->session->load->builder;
  worker->decoder.decimals = worker->dump->session->decimals;
  return worker;
}

static void free_worker(void *data) {
  Worker *worker = data;
  g_array_unref(worker->rows);
  g_free(worker);
}

static void decode(void *data, const LvChunk *chunk) {
  Worker *worker = data;
  g_array_set_size(worker->rows, (guint)chunk->n_lines);
  PajeRow *row = (PajeRow *)worker->rows->data;
  for (size_t start = 0, end; start < chunk->length; start = end + 1, row++) {
    end = lv_next_bit(chunk->newlines, start);
    const LvToken line = {chunk->text + start, end - start};
    if (worker->dump->is_first_pass && paje_row_kind(line) != PAJE_ROW_CONTAINER)
      row->kind = PAJE_ROW_BLANK;
    else
      *row = paje_row_decode(&worker->decoder, line);
  }
}

static bool keeps_last_row(Worker *worker, const PajeRow *row) {
  PajeNames *names = worker->dump->session->names;
  const PajeEnding ending = paje_judge_last_row(names, &worker->decoder, row);
  if (!worker->dump->is_first_pass)
    paje_report_ending(names->writer, ending, row->text);
  return ending != PAJE_ENDS_IN_DOUBT;
}

static bool apply(void *data, const LvChunk *chunk, GError **error) {
  Worker *worker = data;
  Dump *dump = worker->dump;
  PajeSession *session = dump->session;
  for (guint i = 0; i < worker->rows->len; i++) {
    const PajeRow *row = &g_array_index(worker->rows, PajeRow, i);
    lv_writer_place(session->names->writer)->line = chunk->first_line + i;
    if (chunk->lacks_last_newline && i + 1 == worker->rows->len && !keeps_last_row(worker, row))
      break;
    if (row->kind == PAJE_ROW_CONTAINER) {
      apply_container(dump, row);
    } else if (row->kind == PAJE_ROW_LINK) {
      apply_link(worker, row);
    } else if (row->kind < PAJE_ROW_DAMAGED) {
      paje_note_time(session, row->end);
      apply_to_track(dump, row);
    } else if (row->kind == PAJE_ROW_TIME_TOO_LARGE && paje_give_up_decimals(session)) {
      return false;
    } else if (row->kind == PAJE_ROW_MOVED_TITLES) {
      lv_refuse_file(error, session->load->path,
                     _("The titles in line %ju show columns in other places than pj_dump's. Move "
                       "added ones to the end."),
                     (uintmax_t)(chunk->first_line + i));
      return false;
    } else if (row->kind != PAJE_ROW_BLANK && !dump->is_first_pass) {
      g_autofree char *text = lv_token_dup_excerpt(row->text);
      lv_writer_problem(session->names->writer, "bad_row",
                        _("“%s” is no row that pj_dump writes; it is left out."), text);
    }
  }
  return true;
}

static bool read_passes(Dump *dump, GError **error) {
  static const LvScanner scanner = {',', new_worker, free_worker, decode, apply};
  const LvLoad *load = dump->session->load;
  LvWriter *writer = dump->session->names->writer;
  LvLoad quiet = *load;
  quiet.progress = NULL;
  if (!lv_scan_text(&quiet, NULL, load->path, &scanner, dump, error))
    return false;
  make_containers(dump);
  dump->is_first_pass = false;
  if (!lv_scan_text(load, writer, load->path, &scanner, dump, error))
    return false;
  write_variables(dump);
  return true;
}

bool paje_read_dump(PajeSession *session, GError **error) {
  g_autoptr(GArray) containers = g_array_new(FALSE, FALSE, sizeof(ContainerRow));
  Dump dump = {.session = session, .is_first_pass = true, .containers = containers};
  for (size_t kind = 0; kind < G_N_ELEMENTS(dump.types); kind++)
    dump.types[kind] = g_hash_table_new(NULL, NULL);
  const bool is_read = read_passes(&dump, error);
  for (size_t kind = 0; kind < G_N_ELEMENTS(dump.types); kind++)
    g_hash_table_unref(dump.types[kind]);
  lv_scratch_list_clear(&dump.variables);
  return is_read;
}
