#include "cut-line.h"

#include <glib/gi18n-lib.h>

void lv_report_cut_line(LvWriter *writer, const char *kind, LvToken line) {
  g_autofree char *excerpt = lv_token_dup_excerpt(line);
  lv_writer_problem(writer, kind,
                    _("The last line, “%s”, has no line end and may be cut; it is left out."),
                    excerpt);
}

void lv_report_cut_file(LvWriter *writer, const char *kind, const char *sign) {
  lv_writer_problem(writer, kind, _("The file is cut or damaged (%s); it was read up to there."),
                    sign);
}
