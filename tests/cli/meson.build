cli_tests = [
  'activity',
  'calltree',
  'clocks',
  'counters',
  'efficiency',
  'figures',
  'findings',
  'formats',
  'histogram',
  'input',
  'install',
  'io',
  'messages',
  'overview',
  'plugins',
  'profile',
  'real_traces',
  'render',
  'render_charts',
  'same_run',
  'saved_views',
  'treemap',
  'usage',
  'waits',
]
foreach name : cli_tests
  test('cli-' + name, python, args: [pytest, files('test_' + name + '.py')], kwargs: test_options)
endforeach
