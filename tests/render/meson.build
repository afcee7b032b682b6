sketch_library = static_library('sketch', 'sketch.c', dependencies: render_dep)

render_tests = [
  'call-tree',
  'comparison',
  'counters',
  'efficiency-chart',
  'figures',
  'formula',
  'graph',
  'graph-traces',
  'headway',
  'index',
  'io',
  'messages',
  'navigation',
  'origins',
  'overlays',
  'partition',
  'path-ranks',
  'picks',
  'pixels',
  'plots',
  'png',
  'radix-sort',
  'real-digits',
  'replay',
  'reuse',
  'rows',
  'search',
  'slices',
  'stacks',
  'sweep',
  'tables',
  'timeline',
  'transfer',
  'treemap-matrix',
  'units',
  'view-files',
  'wait-chain',
]
foreach name : render_tests
  program = executable('test-' + name, 'test-' + name + '.c',
    c_args: '-DTEST_FOLDER="@0@"'.format(meson.current_source_dir()),
    link_with: sketch_library,
    dependencies: render_dep,
  )
  test('render-' + name, program, suite: 'threaded', kwargs: test_options)
endforeach
test('render-view-members', python, args: [pytest, files('test_view_members.py')],
  kwargs: test_options)

render_benchmarks = [
  'charts',
  'figures',
  'frames',
  'picks',
  'rows',
  'waiting',
]
foreach name : render_benchmarks
  executable('bench-' + name, 'bench-' + name + '.c', dependencies: render_dep)
endforeach
