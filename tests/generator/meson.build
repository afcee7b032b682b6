generate = executable('loomview-generate',
  'main.c', 'output.c', 'paje-sink.c', 'paraver-labels.c', 'paraver-sink.c', 'planted.c',
  'recorder.c', 'shapes.c', 'simulation.c', 'truth-sink.c',
  otf2_dep.found() ? ['otf2-definitions.c', 'otf2-sink.c', 'spool.c'] : [],
  c_args: otf2_dep.found() ? '-DHAVE_OTF2' : [],
  dependencies: [gio_dep, math_dep, otf2_dep],
)
