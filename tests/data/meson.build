test('data-manuals', python, args: [pytest, files('test_manuals.py')], kwargs: test_options)
if get_option('gui')
  test('data-desktop', python, args: [pytest, files('test_desktop_files.py')],
    kwargs: test_options + {'depends': tested + [desktop_files]})
endif
