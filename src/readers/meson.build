# Each folder sets reader_sources and reader_deps. The modules are built here, so that they lie
# together as they do when installed.
reader_plugins = []
foreach name : ['paje', 'paraver'] + (otf2_dep.found() ? ['otf2'] : [])
  subdir(name)
  reader_plugins += shared_module(name, reader_sources,
    name_prefix: '',
    dependencies: [core_dep, reader_deps],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: private_libdir / 'readers',
    # The second finds a libotf2 that is installed under the same prefix.
    install_rpath: '$ORIGIN/..:$ORIGIN/../..',
  )
endforeach

# What a reader outside this tree is built against.
install_headers('numbers.h', 'reader.h', 'scanner.h', subdir: 'loomview/readers')
install_headers(model_reader_headers, subdir: 'loomview/model')

pkgconfig_dir = get_option('libdir') / 'pkgconfig'
pkgconfig_to_prefix = []
foreach part : pkgconfig_dir.split('/')
  pkgconfig_to_prefix += '..'
endforeach
configure_file(input: 'loomview.pc.in', output: 'loomview.pc',
  configuration: {
    'PC_TO_PREFIX': '/'.join(pkgconfig_to_prefix),
    'INCLUDEDIR': get_option('includedir'),
    'PRIVATE_LIBDIR': private_libdir,
    'VERSION': meson.project_version(),
  },
  install_dir: pkgconfig_dir,
)
