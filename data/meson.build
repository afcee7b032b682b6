datadir = get_option('datadir')

man_pages = ['loomview-cli.1']
completed_programs = ['loomview-cli']
if get_option('gui')
  man_pages += 'loomview.1'
  completed_programs += 'loomview'
endif
foreach page : man_pages
  install_man(configure_file(input: 'man' / page + '.in', output: page,
    configuration: {'VERSION': meson.project_version()}))
endforeach
foreach program : completed_programs
  install_data('completion.bash', rename: program,
    install_dir: datadir / 'bash-completion/completions')
endforeach

if not get_option('gui')
  subdir_done()
endif

# The window reads a compiled copy of its own. This one is for the gsettings tool.
settings_schema = files(app_id + '.gschema.xml')
settings_schema_folder = meson.current_source_dir()
install_data(settings_schema, install_dir: datadir / 'glib-2.0/schemas')

translated = {'po_dir': meson.project_source_root() / 'po', 'install': true}
desktop_files = [
  i18n.merge_file(input: app_id + '.desktop.in', output: app_id + '.desktop', type: 'desktop',
    install_dir: datadir / 'applications', kwargs: translated),
  i18n.merge_file(input: app_id + '.metainfo.xml.in', output: app_id + '.metainfo.xml',
    install_dir: datadir / 'metainfo', kwargs: translated),
  i18n.merge_file(input: app_id + '.mime.xml.in', output: app_id + '.xml',
    install_dir: datadir / 'mime/packages', kwargs: translated),
]

foreach size, name : {'scalable': app_id, 'symbolic': app_id + '-symbolic'}
  install_data('../resources/icons' / size / 'apps' / name + '.svg',
    install_dir: datadir / 'icons/hicolor' / size / 'apps')
endforeach

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache',
    required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
