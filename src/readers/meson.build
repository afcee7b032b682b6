# Each folder sets reader_sources and reader_deps. The modules are built here, so that they lie
# together as they do when installed.
reader_plugins = []
foreach name : ['paje']
  subdir(name)
  reader_plugins += shared_module(name, reader_sources,
    name_prefix: '',
    dependencies: [core_dep, reader_deps],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: private_libdir / 'readers',
    install_rpath: '$ORIGIN/..',
  )
endforeach
