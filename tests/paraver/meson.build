test('paraver-model', executable('test-model', 'test-model.c', dependencies: core_dep),
  suite: 'threaded', kwargs: test_options)
test('paraver', python, args: [pytest, meson.current_source_dir()], kwargs: test_options)
