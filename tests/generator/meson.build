generate = executable('loomview-generate',
  'main.c', 'otf2-definitions.c', 'otf2-sink.c', 'output.c', 'paje-sink.c', 'paraver-labels.c',
  'paraver-sink.c', 'recorder.c', 'shapes.c', 'simulation.c', 'spool.c', 'truth-sink.c',
  dependencies: [gio_dep, math_dep, dependency('otf2', include_type: 'system')],
)
