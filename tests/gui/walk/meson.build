walk = shared_module('walk',
  'chance.c', 'gtk-leaks.c', 'hands.c', 'moves.c', 'walk.c', '../widgets.c',
  dependencies: [gtk_dep, dependency('x11'), dependency('xtst')],
  gnu_symbol_visibility: 'hidden',
)
