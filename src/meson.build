# The model and the readers' support are one shared library, which the plugins link. It finds them
# in readers/ beside itself, in the build folder as in any installed tree.
subdir('model')
reader_support_sources = files(
  'readers/byte-classes.c',
  'readers/cache-bound.c',
  'readers/checksum.c',
  'readers/codecs.c',
  'readers/confinement.c',
  'readers/cut-line.c',
  'readers/draft.c',
  'readers/folder.c',
  'readers/index-cache.c',
  'readers/index-file.c',
  'readers/index-need.c',
  'readers/index.c',
  'readers/load-indexed.c',
  'readers/load.c',
  'readers/numbers.c',
  'readers/output-guard.c',
  'readers/plugins.c',
  'readers/reading.c',
  'readers/scanner.c',
  'readers/sources.c',
  'readers/text-source.c',
)
core_library = shared_library('loomview', model_sources, reader_support_sources,
  include_directories: includes,
  dependencies: [gio_dep, gmodule_dep, codec_deps, math_dep],
  link_args: '-Wl,-Bsymbolic-functions',
  install: true,
  install_dir: private_libdir,
)
core_dep = declare_dependency(
  link_with: core_library,
  include_directories: includes,
  dependencies: [gio_dep, math_dep],
)

subdir('readers')
subdir('analysis')
subdir('render')
subdir('cli')
if get_option('gui')
  # Like the loader below, the compiled schema is found beside the library.
  compiled_schema = custom_target(output: 'gschemas.compiled',
    command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@',
      settings_schema_folder],
    depend_files: settings_schema,
    install: true,
    install_dir: private_libdir,
  )
  subdir('ui')
  # The window finds it beside the library, so it is built in the library's folder.
  loader = executable('loomview-loader', loader_sources,
    dependencies: core_dep,
    install: true,
    install_dir: private_libdir,
    install_rpath: '$ORIGIN',
  )
endif
