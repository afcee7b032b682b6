/* The reader of Paraver traces. */
#include "session.h"

#include <glib/gi18n-lib.h>

#include "files.h"
#include "model/guard.h"
#include "readers/confinement.h"
#include "readers/cut-line.h"

static void init_session(PrvSession *session, PrvInput *input) {
  LvBuilder *builder = input->load->builder;
  *session = (PrvSession){.input = input,
                          .builder = builder,
                          .writer = lv_builder_add_writer(builder),
                          .types = prv_event_types_new(input->pcf, input->choices),
                          .pool = lv_pool_new(),
                          .threads = g_new0(PrvThread *, input->header->n_threads),
                          .tracks = g_hash_table_new(NULL, NULL),
                          .sources = g_hash_table_new(NULL, NULL),
                          .communicators = prv_communicators_new(),
                          .open_files = g_hash_table_new(NULL, NULL),
                          .patterns = g_array_new(FALSE, TRUE, sizeof(LvCollectivePattern)),
                          .numeric_types = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                          .disordered = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
  lv_builder_set_clock(builder, input->header->ticks_per_second, input->header->ticks_per_second);
  lv_builder_expect_disorder(builder);
  lv_builder_infer_link_ties(builder);
  prv_objects_init(&session->objects, builder, input->header, input->row);
  prv_define_types(session);
}

static void clear_thread(PrvThread *thread) {
  g_clear_pointer(&thread->counters, prv_counters_free);
  if (thread->held) {
    lv_scratch_list_clear(&thread->held->events);
    lv_scratch_list_clear(&thread->held->pairs);
    g_free(thread->held);
  }
}

static void clear_session(PrvSession *session) {
  for (uint32_t i = 0; i < session->input->header->n_threads; i++)
    g_clear_pointer(&session->threads[i], clear_thread);
  g_free(session->threads);
  lv_pool_free(session->pool);
  prv_objects_clear(&session->objects);
  prv_event_types_free(session->types);
  prv_event_type_clear(&session->states);
  g_hash_table_unref(session->tracks);
  g_hash_table_unref(session->sources);
  g_hash_table_unref(session->communicators);
  g_hash_table_unref(session->open_files);
  g_array_unref(session->patterns);
  lv_scratch_list_clear(&session->team_spans);
  g_array_unref(session->numeric_types);
  g_array_unref(session->disordered);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PrvSession, clear_session)

/* Returns whether the pass found anything that the next has to do differently. */
static bool learn(PrvInput *input, const PrvSession *session) {
  for (guint i = 0; i < session->numeric_types->len; i++)
    prv_choices_add_level(input->choices, g_array_index(session->numeric_types, uint64_t, i));
  for (guint i = 0; i < session->disordered->len; i++)
    g_hash_table_add(input->disordered,
                     GUINT_TO_POINTER(g_array_index(session->disordered, uint32_t, i)));
  return session->numeric_types->len > 0 || session->disordered->len > 0;
}

static bool read_trace(PrvInput *input, GError **error) {
  for (;;) {
    g_auto(PrvSession) session;
    init_session(&session, input);
    if (!prv_read_records(&session, error))
      return false;
    if (!learn(input, &session))
      return true;
    lv_builder_reset(input->load->builder);
  }
}

/* The .pcf or the .row. */
typedef struct {
  char *path; /* NULL if there is none */
  char *text;
  bool is_empty; /* or missing */
  char *damage;  /* how it shows to be cut, or NULL */
  GError *error;
} Companion;

static Companion read_companion(const LvLoad *load, const char *ending) {
  g_autofree char *usual = prv_dup_usual_companion(load->path, ending);
  lv_load_add_sources(load, usual);
  Companion companion = {.path = prv_find_companion(load->path, ending)};
  if (companion.path && lv_part_check(load->path, companion.path, &companion.error))
    companion.text = prv_read_text(companion.path, &companion.damage, &companion.error);
  companion.is_empty = !companion.path || (companion.text && !*companion.text && !companion.damage);
  return companion;
}

/* Without one that is merely unreadable, the trace still opens. */
static bool check_companion(Companion *companion, GError **error) {
  if (!g_error_matches(companion->error, G_IO_ERROR, LV_ERROR_PAST_LIMIT))
    return true;
  g_propagate_error(error, g_steal_pointer(&companion->error));
  return false;
}

static void clear_companion(Companion *companion) {
  g_free(companion->path);
  g_free(companion->text);
  g_free(companion->damage);
  g_clear_error(&companion->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Companion, clear_companion)

static void turn_to(LvWriter *writer, LvBuilder *builder, const Companion *companion,
                    uint64_t line) {
  g_autofree char *name = g_filename_display_basename(companion->path);
  *lv_writer_place(writer) = (LvPlace){lv_builder_string(builder, name, -1), line};
}

static void report_cut(LvBuilder *builder, const Companion *companion, const char *kind) {
  if (!companion->damage)
    return;
  LvWriter *writer = lv_builder_add_writer(builder);
  turn_to(writer, builder, companion, 0);
  lv_report_cut_file(writer, kind, companion->damage);
}

static void report_companions(const PrvInput *input, const Companion *pcf, const Companion *row) {
  LvBuilder *builder = input->load->builder;
  LvWriter *writer = lv_builder_add_writer(builder);
  if (pcf->error)
    lv_writer_problem(writer, "unreadable_pcf", "%s", pcf->error->message);
  if (row->error)
    lv_writer_problem(writer, "unreadable_row", "%s", row->error->message);
  if (pcf->is_empty) {
    lv_writer_problem(writer, "missing_pcf",
                      _("The trace's .pcf file is missing or empty, so states and events have "
                        "standard names or numbers."));
  } else if (prv_pcf_first_bad_line(input->pcf) > 0) {
    turn_to(writer, builder, pcf, prv_pcf_first_bad_line(input->pcf));
    lv_writer_problem(writer, "malformed_pcf",
                      _("A line of the .pcf file lacks its numbers; such lines are left out."));
  }
  report_cut(builder, pcf, "cut_pcf");
  report_cut(builder, row, "cut_row");
}

static void note_missing_names(Companion *companion) {
  companion->damage = companion->damage ?: g_strdup(_("names are missing"));
}

static bool load(const LvLoad *load, GError **error) {
  g_autoptr(GHashTable) choices = prv_choices_parse(lv_load_option(load, "event-type"), error);
  g_autoptr(PrvHeader) header = choices ? prv_header_read(load->path, error) : NULL;
  if (!header)
    return false;
  g_auto(Companion) pcf_file = read_companion(load, ".pcf");
  g_auto(Companion) row_file = read_companion(load, ".row");
  if (!check_companion(&pcf_file, error) || !check_companion(&row_file, error))
    return false;
  g_autoptr(PrvPcf) pcf = prv_pcf_new(g_strdup(pcf_file.text));
  g_autoptr(PrvRow) row = prv_row_new(g_steal_pointer(&row_file.text), header);
  if (prv_row_is_cut(row))
    note_missing_names(&row_file);
  g_autoptr(GHashTable) disordered = g_hash_table_new(NULL, NULL);
  PrvInput input = {load, header, pcf, row, choices, disordered, false};
  if (!read_trace(&input, error))
    return false;
  /* Only what the records miss tells a cut .pcf from one that just lacks its last line end. */
  if (input.lacks_labels && pcf_file.text && prv_drop_unended_line(pcf_file.text)) {
    note_missing_names(&pcf_file);
    prv_pcf_free(pcf);
    pcf = prv_pcf_new(g_steal_pointer(&pcf_file.text));
    input.pcf = pcf;
    lv_builder_reset(load->builder);
    if (!read_trace(&input, error))
      return false;
  }
  report_companions(&input, &pcf_file, &row_file);
  return true;
}

static bool probe(const char *head, size_t length) {
  return g_ascii_strncasecmp(head + strspn(head, " \t\r\n"), PRV_SIGNATURE,
                             strlen(PRV_SIGNATURE)) == 0;
}

static char *locate(const char *path) {
  g_autofree char *lower = g_ascii_strdown(path, -1);
  const bool is_companion = g_str_has_suffix(lower, ".pcf") || g_str_has_suffix(lower, ".row");
  return is_companion && g_file_test(path, G_FILE_TEST_EXISTS) ? prv_find_companion(path, ".prv")
                                                               : NULL;
}

static const char *const PATTERNS[] = {"*.prv", NULL};

const LvReader lv_reader = {
    .abi_version = LV_READER_ABI_VERSION,
    .name = "paraver",
    .title = "Paraver",
    .patterns = PATTERNS,
    .probe = probe,
    .locate = locate,
    .load = load,
};
