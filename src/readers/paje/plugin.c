/* The reader of Pajé traces and of pj_dump's CSV. */
#include "session.h"

#include <glib/gi18n-lib.h>

#include "producers.h"
#include "readers/numbers.h"

static int64_t units_per_second(const char *unit) {
  static const char *const units[] = {"s", "ms", "us", "ns"};
  for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
    if (g_str_equal(unit, units[i]))
      return (int64_t)lv_power_of_ten(3 * i);
  return 0;
}

static void set_clock(const PajeSession *session) {
  LvBuilder *builder = session->load->builder;
  const char *producer = paje_find_millisecond_producer(session->names);
  const char *unit = lv_load_option(session->load, "time-unit") ?: producer ? "ms" : "s";
  const int64_t ticks_per_unit = (int64_t)lv_power_of_ten((size_t)session->decimals);
  lv_builder_set_clock(builder, ticks_per_unit * units_per_second(unit), ticks_per_unit);
  lv_builder_set_property(builder, "time-unit", unit);
  if (producer)
    lv_builder_set_property(builder, "producer", producer);
}

static bool probe(const char *head, size_t length) {
  return paje_looks_like_trace(head, length) || paje_looks_like_dump(head, length);
}

static bool load(const LvLoad *load, GError **error) {
  const char *unit = lv_load_option(load, "time-unit");
  if (unit && units_per_second(unit) == 0) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                _("“%s” is no time unit; those are s, ms, us and ns."), unit);
    return false;
  }
  lv_load_add_source(load, load->path);
  const bool is_dump = !paje_looks_like_trace(load->head, load->head_length);
  for (int decimals = LV_MOST_DECIMALS;; decimals -= PAJE_DECIMALS_GIVEN_UP) {
    g_autoptr(PajeNames) names = paje_names_new(load->builder);
    PajeSession session = {.load = load, .names = names, .decimals = decimals};
    if (is_dump ? paje_read_dump(&session, error) : paje_read_trace(&session, error)) {
      lv_builder_set_format(load->builder, is_dump ? "pjdump" : "paje");
      set_clock(&session);
      return true;
    }
    if (!session.needs_fewer_decimals)
      return false;
    lv_builder_reset(load->builder);
  }
}

static const char *const PATTERNS[] = {"*.paje", "*.trace", "*.pjdump", NULL};

const LvReader lv_reader = {
    .abi_version = LV_READER_ABI_VERSION,
    .name = "paje",
    .title = "Pajé",
    .patterns = PATTERNS,
    .probe = probe,
    .load = load,
};
