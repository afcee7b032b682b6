/* The reader of OTF2 archives. */
#include <glib/gi18n-lib.h>

#include "locations.h"
#include "metrics.h"

static void check_definitions(const OtfSession *session) {
  const OtfDefinitions *definitions = &session->definitions;
  LvWriter *writer = lv_builder_add_writer(session->builder);
  g_autofree char *name = g_filename_display_basename(session->archive.definitions);
  lv_writer_place(writer)->file = lv_builder_string(session->builder, name, -1);
  for (uint64_t i = 0; i < definitions->n_unknown; i++)
    lv_writer_problem(writer, "unknown_definitions",
                      _("A definition is newer than libotf2 %s and is left out."), OTF2_VERSION);
  const int64_t ticks_per_second = (int64_t)definitions->ticks_per_second;
  if (ticks_per_second > 0)
    lv_builder_set_clock(session->builder, ticks_per_second, ticks_per_second);
  else
    lv_writer_problem(
        writer, "missing_clock",
        _("The archive does not give its clock’s resolution; nanoseconds are assumed."));
}

static bool load(const LvLoad *load, GError **error) {
  OtfSession session = {.load = load, .builder = load->builder};
  g_mutex_init(&session.lock);
  const bool is_readable =
      otf_archive_init(&session.archive, load, error) &&
      otf_definitions_read(&session.definitions, &session.archive, load->builder, error);
  if (is_readable) {
    check_definitions(&session);
    otf_session_define(&session);
    otf_read_locations(&session);
    otf_meters_correct_modes(&session);
  }
  otf_session_clear(&session);
  return is_readable;
}

static const char *const PATTERNS[] = {"*.otf2", NULL};

const LvReader lv_reader = {
    .abi_version = LV_READER_ABI_VERSION,
    .name = "otf2",
    .title = "OTF2",
    .patterns = PATTERNS,
    .probe = otf_is_anchor,
    .locate = otf_find_anchor,
    .load = load,
};
