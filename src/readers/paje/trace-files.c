/* Reads a Pajé file and then those that it includes. */
#include "session.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>

#include "model/guard.h"
#include "readers/confinement.h"

/* Lines that may stand before the header without the file being taken for something else. */
#define MOST_STRAY_LINES 3

typedef struct {
  PajeSession *session;
  PajeDecoder *decoder;
} Worker;

typedef struct {
  char *path;
  PajeHeader *header;
  LvPlace named_at;
} Include;

bool paje_looks_like_trace(const char *head, size_t length) {
  int n_stray = 0;
  for (const char *line = head; line && n_stray <= MOST_STRAY_LINES;
       line = memchr(line, '\n', (size_t)(head + length - line))) {
    line += strspn(line, " \t\r\n");
    if (*line == '%' && g_ascii_strncasecmp(line + 1 + strspn(line + 1, " \t"), "EventDef",
                                            strlen("EventDef")) == 0)
      return true;
    n_stray += *line != '#' && *line != '%';
  }
  return false;
}

static void *new_worker(void *data) {
  PajeSession *session = data;
  Worker *worker = g_new(Worker, 1);
  *worker = (Worker){session, paje_decoder_new(session->load->builder, session->decimals)};
  return worker;
}

static void free_worker(void *data) {
  Worker *worker = data;
  paje_decoder_free(worker->decoder);
  g_free(worker);
}

static void decode(void *data, const LvChunk *chunk) {
  const Worker *worker = data;
  /* Without any definitions yet, that would have to be done again. */
  if (worker->decoder->n_learnt > 0)
    paje_decoder_decode(worker->decoder, chunk, 0, 0);
}

static bool apply(void *data, const LvChunk *chunk, GError **error) {
  const Worker *worker = data;
  PajeSession *session = worker->session;
  PajeDecoder *decoder = worker->decoder;
  if (paje_decoder_learn(decoder, session->header) || decoder->n_learnt == 0)
    paje_decoder_decode(decoder, chunk, 0, 0);
  while (paje_apply_records(session, decoder, chunk)) {
    if (decoder->end == chunk->length)
      return true;
    paje_header_close_block(session->header, session->names->writer);
    paje_decoder_learn(decoder, session->header);
    paje_decoder_decode(decoder, chunk, decoder->end,
                        decoder->first_line + (uint32_t)decoder->n_records);
  }
  return false;
}

static bool read_file(PajeSession *session, const char *path, PajeHeader *header, GError **error) {
  static const LvScanner scanner = {' ', new_worker, free_worker, decode, apply};
  session->path = path;
  session->header = header;
  return lv_scan_text(session->load, session->names->writer, path, &scanner, session, error);
}

void paje_include(PajeSession *session, LvToken name) {
  LvWriter *writer = session->names->writer;
  g_autofree char *relative = g_strndup(name.text, name.length);
  g_autofree char *shown = lv_token_dup_excerpt(name);
  g_autofree char *folder = g_path_get_dirname(session->path);
  g_autofree char *named =
      g_path_is_absolute(relative) ? g_strdup(relative) : g_build_filename(folder, relative, NULL);
  lv_load_add_source(session->load, named);
  g_autofree char *real = realpath(named, NULL);
  const int cause = errno;
  if (!real) {
    lv_writer_problem(writer, "missing_include", _("The included file “%s” cannot be read: %s."),
                      shown, g_strerror(cause));
  } else if (lv_part_lies_outside(session->load->path, real)) {
    lv_writer_problem(writer, "include_outside_folder",
                      _("The included file “%s” is outside the trace's folder, and is not read."),
                      shown);
  } else if (g_hash_table_add(session->seen_files, g_strdup(real))) {
    Include *include = g_new(Include, 1);
    *include = (Include){g_steal_pointer(&real), paje_header_new(session->header),
                         *lv_writer_place(writer)};
    g_queue_push_tail(&session->includes, include);
  }
}

static void free_include(void *data) {
  Include *include = data;
  g_free(include->path);
  paje_header_free(include->header);
  g_free(include);
}

static bool read_included(PajeSession *session, const Include *include, GError **error) {
  g_autoptr(GError) failure = NULL;
  if (read_file(session, include->path, include->header, &failure))
    return true;
  if (!failure || g_cancellable_set_error_if_cancelled(session->load->cancellable, error))
    return false;
  if (g_error_matches(failure, G_IO_ERROR, LV_ERROR_PAST_LIMIT)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
  }
  *lv_writer_place(session->names->writer) = include->named_at;
  lv_writer_problem(session->names->writer, "missing_include", "%s", failure->message);
  return true;
}

/* Included files wait for the whole of the file that names them, so they may use all it defines. */
bool paje_read_trace(PajeSession *session, GError **error) {
  g_autoptr(GHashTable) seen_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  session->seen_files = seen_files;
  char *self = realpath(session->load->path, NULL);
  if (self)
    g_hash_table_add(seen_files, self);

  g_autoptr(PajeHeader) header = paje_header_new(NULL);
  bool is_read = read_file(session, session->load->path, header, error);
  for (Include *include; (include = g_queue_pop_head(&session->includes)); free_include(include))
    is_read = is_read && read_included(session, include, error);
  return is_read;
}
