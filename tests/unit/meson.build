fixture_library = static_library('fixture', 'fixture.c', dependencies: core_dep)
unit_tests = [
  'builder',
  'counters',
  'links',
  'retime',
  'right-of-way',
  'scratch-sort',
  'states',
  'text',
]
foreach name : unit_tests
  test(name,
    executable('test-' + name, 'test-' + name + '.c',
      dependencies: core_dep,
      link_with: fixture_library,
    ),
    suite: 'threaded',
    kwargs: test_options,
  )
endforeach
