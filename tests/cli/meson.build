foreach name : ['figures', 'formats', 'input', 'install', 'messages', 'plugins', 'profile',
                'real_traces', 'render', 'same_run', 'saved_views', 'usage']
  test('cli-' + name, python, args: [pytest, files('test_' + name + '.py')], kwargs: test_options)
endforeach
