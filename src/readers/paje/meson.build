reader_sources = files(
  'batch.c',
  'color.c',
  'decoder.c',
  'definitions.c',
  'dump-rows.c',
  'dump.c',
  'header.c',
  'last-line.c',
  'names.c',
  'plugin.c',
  'producers.c',
  'records.c',
  'tokens.c',
  'trace-files.c',
)
reader_deps = []
