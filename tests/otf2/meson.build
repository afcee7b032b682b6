list_records = executable('list-records', 'list-records.c', dependencies: core_dep)
otf2_python = ['-o', 'pythonpath=' + meson.current_source_dir() / '../cli']
foreach name : ['damage', 'real_archives', 'records']
  test('otf2-' + name, python, args: [pytest, otf2_python, files('test_' + name + '.py')],
    kwargs: test_options + {'depends': [list_records, reader_plugins]})
endforeach
