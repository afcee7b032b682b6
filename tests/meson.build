# A C test prints TAP:
#   test(NAME, PROGRAM, kwargs: test_options)
# A folder of Python tests:
#   test(NAME, python, args: [pytest, meson.current_source_dir()], kwargs: test_options)

subdir('generator')
subdir('sanitizers')

# The distribution's own Python has pytest and the GTK bindings; one earlier on PATH may not.
python = find_program('/usr/bin/python3', 'python3')
pytest = ['-m', 'pytest', '-p', 'no:terminal', '-p', 'no:cacheprovider', '-p', 'tap_report']

test_env = environment({
  'LOOMVIEW_CLI': meson.project_build_root() / 'src/cli/loomview-cli',
  'LOOMVIEW_GUI': meson.project_build_root() / 'src/ui/loomview',
  'LOOMVIEW_GENERATE': generate.full_path(),
  'LOOMVIEW_SHARED': meson.project_source_root() / '../shared',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
  'G_DEBUG': 'fatal-warnings',
  'PYTHONPATH': meson.current_source_dir(),
  'PYTHONDONTWRITEBYTECODE': '1',
})
# So that a single test rebuilds all that it may run.
tested = [generate, cli, render_module] + reader_plugins
test_options = {'env': test_env, 'protocol': 'tap', 'timeout': 600, 'depends': tested}

test('generator', python, args: [pytest, meson.current_source_dir() / 'generator'],
  kwargs: test_options)

subdir('unit')
subdir('bench')
subdir('cli')
subdir('data')
subdir('paraver')
if otf2_dep.found()
  subdir('otf2')
endif

subdir('render')
subdir('fuzz')

test('po', python, args: [pytest, meson.current_source_dir() / 'po'], kwargs: test_options)
if get_option('gui')
  subdir('gui')
endif
