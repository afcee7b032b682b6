benchmark('peers', python,
  args: ['-B', files('bench.py'), '--build', meson.project_build_root()],
  timeout: 0,
  verbose: true,
)

test('bench', python, args: [pytest, meson.current_source_dir()], kwargs: test_options)

if get_option('gui')
  shared_module('replay', 'replay.c', '../gui/widgets.c', dependencies: gtk_dep)
endif
