ui_resources = gnome.compile_resources('window-resources', 'window.gresource.xml',
  c_name: 'lv_window',
)
