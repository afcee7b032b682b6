#include "fixture.h"

Fixture fixture_new(void) {
  Fixture fixture = {.store = lv_store_new(NULL)};
  fixture.builder = lv_builder_new(fixture.store);
  fixture.writer = lv_builder_add_writer(fixture.builder);
  return fixture;
}

LvId fixture_add_container(Fixture *fixture, LvId parent, const char *name) {
  return lv_builder_add_container(fixture->builder, parent, LV_ROOT,
                                  lv_builder_string(fixture->builder, name, -1), LV_FROM_THE_START,
                                  LV_NO_ATTRIBUTES);
}

LvId fixture_add_type(Fixture *fixture, LvType type) {
  return lv_builder_add_type(fixture->builder, &type);
}

LvId fixture_add_values(Fixture *fixture, LvId type, unsigned count) {
  const LvId first = fixture->builder->values->len;
  for (unsigned i = 0; i < count; i++) {
    g_autofree char *name = g_strdup_printf("%u", i);
    lv_builder_add_value(
        fixture->builder,
        &(LvValue){.type = type, .name = lv_builder_string(fixture->builder, name, -1)});
  }
  return first;
}

LvTrackWriter *fixture_add_track(Fixture *fixture, LvId type) {
  return lv_writer_track(fixture->writer, fixture_add_container(fixture, LV_ROOT, "row"), type);
}

LvTrace *fixture_finish(Fixture *fixture) {
  lv_builder_finish(fixture->builder);
  lv_builder_free(fixture->builder);
  return lv_trace_open(fixture->store, "", NULL);
}

uint64_t fixture_count_problems(const LvTrace *trace, const char *kind) {
  for (uint32_t i = 0; i < trace->n_problems; i++)
    if (g_str_equal(lv_trace_string(trace, trace->problems[i].kind), kind))
      return trace->problems[i].count;
  return 0;
}

int64_t fixture_random(GRand *random, int64_t low, int64_t high) {
  const uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
  return low + (int64_t)(bits % ((uint64_t)(high - low) + 1));
}
