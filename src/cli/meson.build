cli = executable('loomview-cli',
  files(
    'analysis-command.c',
    'console.c',
    'dump-command.c',
    'dump-line.c',
    'info-command.c',
    'invocation.c',
    'main.c',
    'progress.c',
    'render-loader.c',
  ),
  dependencies: [analysis_dep, gmodule_dep],
  export_dynamic: true,
  install: true,
  install_rpath: program_rpath,
)

# It lies in cli/ beside libloomview, in the build folder as in any installed tree.
render_module = shared_module('render', 'figure-options.c', 'render-command.c', 'render-source.c',
  name_prefix: '',
  dependencies: render_dep,
  install: true,
  install_dir: private_libdir / 'cli',
  install_rpath: '$ORIGIN/..',
)
