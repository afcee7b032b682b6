generate = executable('loomview-generate',
  'main.c', 'output.c', 'paje-sink.c', 'recorder.c', 'shapes.c', 'simulation.c', 'truth-sink.c',
  dependencies: [gio_dep, math_dep],
)
