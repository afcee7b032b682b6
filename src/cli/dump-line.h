/* Writes rows as pj_dump spells them to standard output. There may be billions, so fields go
 * straight into one buffer. */
#pragma once

#include "analysis/units.h"

typedef struct LvDumpLine LvDumpLine;

LvDumpLine *lv_dump_line_new(const LvTrace *trace);

/* Writes what is left. */
void lv_dump_line_free(LvDumpLine *line);

/* A row is its beginning, any fields, and its end. */
void lv_dump_line_begin(LvDumpLine *line, const char *kind, LvId container, LvId type);
void lv_dump_line_end(LvDumpLine *line);

/* `name` is a string's id. */
void lv_dump_line_name(LvDumpLine *line, LvId name);
void lv_dump_line_container(LvDumpLine *line, LvId container);
void lv_dump_line_time(LvDumpLine *line, LvTime time);

/* Three fields: start, end and duration. */
void lv_dump_line_span(LvDumpLine *line, LvTime begin, LvTime end);

void lv_dump_line_whole(LvDumpLine *line, LvTickSum number);
void lv_dump_line_real(LvDumpLine *line, double number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvDumpLine, lv_dump_line_free)
