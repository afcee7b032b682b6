render_sources = files(
  'view.c',
)
render_dependencies = [core_dep, pangocairo_dep]
render_library = static_library('render', render_sources, dependencies: render_dependencies)
render_dep = declare_dependency(link_with: render_library, dependencies: render_dependencies)
