list_records = executable('list-records', 'list-records.c', dependencies: core_dep)
foreach name : ['damage', 'limits', 'mutations', 'real_archives', 'records', 'unmatched_sends']
  test('otf2-' + name, python, args: [pytest, files('test_' + name + '.py')],
    kwargs: test_options + {'depends': tested + [list_records]})
endforeach
