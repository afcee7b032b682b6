#include "header.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "files.h"

typedef struct {
  const char *next;
  bool is_too_large;
} Parser;

static bool skip(Parser *parser, const char *word) {
  parser->next += strspn(parser->next, " \t");
  const bool is_there = g_ascii_strncasecmp(parser->next, word, strlen(word)) == 0;
  parser->next += is_there ? strlen(word) : 0;
  return is_there;
}

static bool take_number(Parser *parser, uint64_t *number) {
  parser->next += strspn(parser->next, " \t");
  if (!g_ascii_isdigit(*parser->next))
    return false;
  *number = g_ascii_strtoull(parser->next, (char **)&parser->next, 10);
  return true;
}

/* `so_far` is how many of that kind there already are. */
static bool take_count(Parser *parser, uint32_t so_far, uint32_t *count) {
  uint64_t number = 0;
  if (!take_number(parser, &number))
    return false;
  parser->is_too_large = number > PRV_MOST_OBJECTS - so_far;
  *count = (uint32_t)number;
  return !parser->is_too_large;
}

static bool skip_past(Parser *parser, char last) {
  const char *found = strchr(parser->next, last);
  if (found)
    parser->next = found + 1;
  return found != NULL;
}

static bool parse_clock(Parser *parser, PrvHeader *header) {
  uint64_t end = 0;
  if (!skip_past(parser, ')') || !skip(parser, ":") || !take_number(parser, &end) ||
      end > LV_TIME_LIMIT)
    return false;
  header->end = (LvTime)end;
  header->ticks_per_second = skip(parser, "_ns")   ? 1000000000
                             : skip(parser, "_ms") ? 1000
                                                   : 1000000;
  return skip_past(parser, ':');
}

static bool parse_application(Parser *parser, PrvHeader *header) {
  PrvApplication application = {.first_task = header->tasks->len};
  if (!take_count(parser, header->tasks->len, &application.n_tasks))
    return false;
  skip(parser, ":");
  if (!skip(parser, "("))
    return false;
  for (uint32_t i = 0; i < application.n_tasks; i++) {
    PrvTask task = {.first_thread = header->n_threads,
                    .application = header->applications->len + 1};
    if ((i > 0 && !skip(parser, ",")) || !take_count(parser, header->n_threads, &task.n_threads) ||
        !skip(parser, ":") || !take_count(parser, 0, &task.node))
      return false;
    header->n_threads += task.n_threads;
    header->has_threaded_tasks |= task.n_threads != 1;
    g_array_append_val(header->tasks, task);
  }
  g_array_append_val(header->applications, application);
  return skip(parser, ")");
}

/* Some writers follow each application with its number of communicators. */
static bool skip_to_next_application(Parser *parser) {
  Parser ahead = *parser;
  uint64_t number = 0;
  if (skip(&ahead, ",") && take_number(&ahead, &number) &&
      (skip(&ahead, ":") || skip(&ahead, ",")) && g_ascii_isdigit(*ahead.next)) {
    *parser = ahead;
    return true;
  }
  return skip(parser, ",") || skip(parser, ":");
}

static bool parse(Parser *parser, PrvHeader *header) {
  uint32_t n_applications = 0;
  if (!parse_clock(parser, header) || !take_count(parser, 0, &header->n_nodes) ||
      (skip(parser, "(") && !skip_past(parser, ')')) || !skip(parser, ":") ||
      !take_count(parser, 0, &n_applications) || !skip(parser, ":"))
    return false;
  for (uint32_t i = 0; i < n_applications; i++)
    if ((i > 0 && !skip_to_next_application(parser)) || !parse_application(parser, header))
      return false;
  return true;
}

PrvHeader *prv_header_read(const char *path, GError **error) {
  g_autofree char *line = prv_read_first_line(path, error);
  if (!line)
    return NULL;
  g_autoptr(PrvHeader) header = g_new0(PrvHeader, 1);
  header->applications = g_array_new(FALSE, FALSE, sizeof(PrvApplication));
  header->tasks = g_array_new(FALSE, FALSE, sizeof(PrvTask));
  Parser parser = {.next = line};
  if (parse(&parser, header))
    return g_steal_pointer(&header);

  g_autofree char *name = g_filename_display_name(path);
  if (parser.is_too_large)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("The header of “%s” declares more than the limit of %u nodes, tasks or threads."),
                name, PRV_MOST_OBJECTS);
  else
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("The header of “%s” is cut or damaged at column %zu of line 1."), name,
                (size_t)(parser.next - line) + 1);
  return NULL;
}

void prv_header_free(PrvHeader *header) {
  g_array_unref(header->applications);
  g_array_unref(header->tasks);
  g_free(header);
}

uint32_t prv_header_find_task(const PrvHeader *header, uint64_t application, uint64_t task) {
  if (application - 1 >= header->applications->len)
    return LV_NONE;
  const PrvApplication *found =
      &g_array_index(header->applications, PrvApplication, application - 1);
  return task - 1 < found->n_tasks ? found->first_task + (uint32_t)task - 1 : LV_NONE;
}

uint32_t prv_header_find_thread(const PrvHeader *header, uint64_t application, uint64_t task,
                                uint64_t thread) {
  const uint32_t index = prv_header_find_task(header, application, task);
  if (index == LV_NONE)
    return LV_NONE;
  if (!header->has_threaded_tasks)
    return thread == 1 ? index : LV_NONE;
  const PrvTask *found = &g_array_index(header->tasks, PrvTask, index);
  return thread - 1 < found->n_threads ? found->first_thread + (uint32_t)thread - 1 : LV_NONE;
}
