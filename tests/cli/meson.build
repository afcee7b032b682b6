foreach name : ['formats', 'input', 'install', 'messages', 'profile', 'real_traces', 'render', 'usage']
  test('cli-' + name, python, args: [pytest, files('test_' + name + '.py')], kwargs: test_options)
endforeach
