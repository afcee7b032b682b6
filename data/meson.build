# The window reads a compiled copy of its own. This one is for the gsettings tool.
settings_schema = files(app_id + '.gschema.xml')
settings_schema_folder = meson.current_source_dir()
install_data(settings_schema, install_dir: get_option('datadir') / 'glib-2.0/schemas')
gnome.post_install(glib_compile_schemas: true)
