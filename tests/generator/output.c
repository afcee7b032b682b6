#include "output.h"

#include <errno.h>
#include <stdio.h>

#define BUFFER_SIZE (1 << 18)
#define MAX_DIGITS 20
#define NANOSECOND_DIGITS 9

struct SimOutput {
  FILE *file;
  char *path;
  char buffer[BUFFER_SIZE];
};

static void set_write_error(GError **error, const char *path) {
  int code = errno;
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), "Cannot write %s: %s", path,
              g_strerror(code));
}

SimOutput *sim_output_open(const char *path, GError **error) {
  FILE *file = fopen(path, "w");
  if (!file) {
    set_write_error(error, path);
    return NULL;
  }
  SimOutput *output = g_new(SimOutput, 1);
  output->file = file;
  output->path = g_strdup(path);
  setvbuf(file, output->buffer, _IOFBF, sizeof output->buffer);
  return output;
}

gboolean sim_output_close(SimOutput *output, GError **error) {
  gboolean written = !ferror(output->file);
  written &= fclose(output->file) == 0;
  if (!written)
    set_write_error(error, output->path);
  g_free(output->path);
  g_free(output);
  return written;
}

gboolean sim_output_rewind(SimOutput *output) {
  return fseek(output->file, 0, SEEK_SET) == 0;
}

void sim_output_text(SimOutput *output, const char *text) {
  for (; *text; text++)
    putc_unlocked(*text, output->file);
}

void sim_output_printf(SimOutput *output, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  sim_output_text(output, text);
}

static void write_digits(SimOutput *output, guint64 value, int min_digits) {
  char digits[MAX_DIGITS];
  int count = 0;
  for (; value > 0 || count < min_digits; value /= 10)
    digits[count++] = (char)('0' + value % 10);
  while (count > 0)
    putc_unlocked(digits[--count], output->file);
}

void sim_output_integer(SimOutput *output, const char *prefix, guint64 value) {
  sim_output_text(output, prefix);
  write_digits(output, value, 1);
}

void sim_output_seconds(SimOutput *output, const char *prefix, SimTime time) {
  sim_output_integer(output, prefix, time / SIM_SECOND);
  sim_output_text(output, ".");
  write_digits(output, time % SIM_SECOND, NANOSECOND_DIGITS);
}

void sim_output_container(SimOutput *output, const char *column, guint rank) {
  sim_output_printf(output, "\"%s\": \"" SIM_NODE_NAME "/" SIM_RANK_NAME "\", ", column,
                    sim_node_of(rank), rank);
}
