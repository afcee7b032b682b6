reader_sources = files(
  'calls.c',
  'communicators.c',
  'counters.c',
  'decoder.c',
  'event-types.c',
  'files.c',
  'header.c',
  'labels.c',
  'last-line.c',
  'objects.c',
  'pcf.c',
  'plugin.c',
  'records.c',
  'row.c',
  'teams.c',
  'values.c',
)
reader_deps = meson.get_compiler('c').find_library('m')
