faulty_reader = shared_module('faulty-reader', 'faulty-reader.c',
  dependencies: [core_dep, gmodule_dep],
)

gui_test_env = test_env
gui_test_env.set('LOOMVIEW_FAULTY_READER_FOLDER', meson.current_build_dir())
test('gui', python, args: [pytest, meson.current_source_dir()],
  kwargs: test_options + {'env': gui_test_env, 'timeout': 1800, 'depends': [generate, gui, loader, faulty_reader]})
