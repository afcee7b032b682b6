fixture_library = static_library('fixture', 'fixture.c', dependencies: core_dep)
foreach name : ['builder', 'counters', 'links', 'states', 'text']
  test(name,
    executable('test-' + name, 'test-' + name + '.c',
      dependencies: core_dep,
      link_with: fixture_library,
    ),
    kwargs: test_options,
  )
endforeach
