#include "cli/dump-line.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "analysis/names.h"

#define DECIMALS 9
#define BUFFER_SIZE ((size_t)64 * 1024)
#define SEPARATOR ", "
#define SEPARATOR_LENGTH (sizeof SEPARATOR - 1)
#define REAL_SIZE (DBL_MAX_10_EXP + DECIMALS + 4)

typedef struct {
  const char *text; /* NULL until first used */
  size_t length;
} Spelling;

struct LvDumpLine {
  const LvTrace *trace;
  Spelling *spellings; /* for each string */
  GStringChunk *escaped;
  GString *scratch;
  char *next;
  char buffer[BUFFER_SIZE];
};

LvDumpLine *lv_dump_line_new(const LvTrace *trace) {
  LvDumpLine *line = g_new(LvDumpLine, 1);
  line->trace = trace;
  line->spellings = g_new0(Spelling, trace->n_strings);
  line->escaped = g_string_chunk_new(BUFFER_SIZE);
  line->scratch = g_string_new(NULL);
  line->next = line->buffer;
  return line;
}

static void flush(LvDumpLine *line) {
  fwrite(line->buffer, 1, line->next - line->buffer, stdout);
  line->next = line->buffer;
}

void lv_dump_line_free(LvDumpLine *line) {
  flush(line);
  g_free(line->spellings);
  g_string_chunk_free(line->escaped);
  g_string_free(line->scratch, TRUE);
  g_free(line);
}

static void make_room(LvDumpLine *line, size_t size) {
  if (G_UNLIKELY(size > (size_t)(line->buffer + BUFFER_SIZE - line->next)))
    flush(line);
}

static void put(LvDumpLine *line, const char *text, size_t length) {
  make_room(line, length);
  if (G_LIKELY(length <= BUFFER_SIZE))
    line->next = mempcpy(line->next, text, length);
  else
    fwrite(text, 1, length, stdout);
}

static Spelling spell(LvDumpLine *line, LvId name) {
  const char *text = lv_trace_string(line->trace, name);
  GString *printable = g_string_truncate(line->scratch, 0);
  lv_name_append_printable(printable, text, "\t");
  if (!g_str_equal(text, printable->str))
    text = g_string_chunk_insert(line->escaped, printable->str);
  return (Spelling){text, printable->len};
}

void lv_dump_line_name(LvDumpLine *line, LvId name) {
  Spelling *spelling = &line->spellings[name];
  if (G_UNLIKELY(spelling->text == NULL))
    *spelling = spell(line, name);
  put(line, SEPARATOR, SEPARATOR_LENGTH);
  put(line, spelling->text, spelling->length);
}

static void put_root(LvDumpLine *line) {
  put(line, SEPARATOR "0", SEPARATOR_LENGTH + 1);
}

void lv_dump_line_container(LvDumpLine *line, LvId container) {
  if (container == LV_ROOT || container == LV_NONE)
    put_root(line);
  else
    lv_dump_line_name(line, line->trace->containers[container].name);
}

void lv_dump_line_begin(LvDumpLine *line, const char *kind, LvId container, LvId type) {
  put(line, kind, strlen(kind));
  lv_dump_line_container(line, container);
  if (type == LV_ROOT)
    put_root(line);
  else
    lv_dump_line_name(line, line->trace->types[type].name);
}

void lv_dump_line_end(LvDumpLine *line) {
  put(line, "\n", 1);
}

static void put_decimal(LvDumpLine *line, LvTickSum number, int64_t per_unit) {
  make_room(line, SEPARATOR_LENGTH + LV_DECIMAL_SIZE);
  line->next = lv_write_decimal(mempcpy(line->next, SEPARATOR, SEPARATOR_LENGTH), number, per_unit,
                                DECIMALS);
}

void lv_dump_line_time(LvDumpLine *line, LvTime time) {
  put_decimal(line, time, line->trace->info.ticks_per_file_unit);
}

void lv_dump_line_span(LvDumpLine *line, LvTime begin, LvTime end) {
  lv_dump_line_time(line, begin);
  lv_dump_line_time(line, end);
  lv_dump_line_time(line, end - begin);
}

void lv_dump_line_whole(LvDumpLine *line, LvTickSum number) {
  put_decimal(line, number, 1);
}

void lv_dump_line_real(LvDumpLine *line, double number) {
  /* With a power of two below it, the fraction is exact in all the decimals shown. */
  const int64_t per_unit = (int64_t)1 << 62;
  if (fabs(number) < (double)per_unit) {
    /* Most are whole, which spares them the division of 128 bits. */
    if (number == (double)(int64_t)number)
      put_decimal(line, (int64_t)number, 1);
    else
      put_decimal(line, (LvTickSum)(number * (double)per_unit), per_unit);
    return;
  }
  char digits[REAL_SIZE];
  g_ascii_formatd(digits, sizeof digits, "%." G_STRINGIFY(DECIMALS) "f", number);
  put(line, SEPARATOR, SEPARATOR_LENGTH);
  put(line, digits, strlen(digits));
}
