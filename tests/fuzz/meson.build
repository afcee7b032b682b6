fuzz_args = '-DCASES_FOLDER="@0@"'.format(meson.current_source_dir() / 'cases')
fuzz_library = static_library('fuzz',
  'exercise.c', 'fuzzer.c', 'index-target.c', 'mutator.c', 'targets.c', 'workroom.c',
  c_args: fuzz_args,
  dependencies: [render_dep, json_dep],
)
test('fuzz-cases',
  executable('test-cases', 'test-cases.c',
    c_args: fuzz_args,
    link_with: fuzz_library,
    dependencies: [render_dep, json_dep],
  ),
  kwargs: test_options,
)

# scripts/fuzz sets up such a build.
if get_option('c_args').contains('-fsanitize=fuzzer-no-link')
  executable('loomview-fuzz', 'quark-tables.c',
    link_whole: fuzz_library,
    link_depends: reader_plugins,
    link_args: '-fsanitize=fuzzer',
    dependencies: [render_dep, json_dep],
  )
endif
