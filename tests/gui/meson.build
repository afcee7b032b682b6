faulty_reader = shared_module('faulty-reader', 'faulty-reader.c',
  dependencies: [core_dep, gmodule_dep],
)

subdir('walk')

gui_test_env = test_env
gui_test_env.set('LOOMVIEW_FAULTY_READER_FOLDER', meson.current_build_dir())
gui_tests = [
  'access',
  'analyses',
  'comparison',
  'counters',
  'damage',
  'derived',
  'details',
  'export',
  'export_charts',
  'filter',
  'find',
  'findings',
  'formats',
  'index',
  'instances',
  'languages',
  'limits',
  'long_work',
  'names',
  'navigation',
  'opening',
  'overlays',
  'reload',
  'rows',
  'saved_views',
  'settings',
  'tabs',
  'timeline',
  'walk',
]
foreach name : gui_tests
  test('gui-' + name, python, args: [pytest, files('test_' + name + '.py')], suite: 'gui',
    kwargs: test_options + {'env': gui_test_env,
      'depends': tested + [gui, loader, faulty_reader, walk]})
endforeach
