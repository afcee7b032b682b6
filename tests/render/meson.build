sketch_library = static_library('sketch', 'sketch.c', dependencies: render_dep)

foreach name : ['counters', 'messages', 'navigation', 'pixels', 'rows', 'search', 'stacks', 'sweep', 'timeline']
  program = executable('test-' + name, 'test-' + name + '.c',
    link_with: sketch_library,
    dependencies: render_dep,
  )
  test('render-' + name, program, kwargs: test_options)
endforeach

executable('bench-rows', 'bench-rows.c', dependencies: render_dep)
executable('bench-frames', 'bench-frames.c', dependencies: render_dep)

test('render-transfer',
  executable('test-transfer', 'test-transfer.c', link_with: sketch_library, dependencies: render_dep,
    c_args: '-DVERSION_1_FILE="@0@"'.format(meson.current_source_dir() / 'version-1.loomview')),
  kwargs: test_options)
test('render-view-files',
  executable('test-view-files', 'test-view-files.c', link_with: sketch_library,
    dependencies: render_dep),
  kwargs: test_options)
test('render-view-members', python, args: [pytest, files('test_view_members.py')],
  kwargs: test_options)

test('render-picks',
  executable('test-picks', 'test-picks.c', link_with: sketch_library, dependencies: render_dep),
  kwargs: test_options)
executable('bench-picks', 'bench-picks.c', dependencies: render_dep)

test('render-figures',
  executable('test-figures', 'test-figures.c', link_with: sketch_library, dependencies: render_dep),
  kwargs: test_options)
executable('bench-figures', 'bench-figures.c', dependencies: render_dep)
