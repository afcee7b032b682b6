project('loomview', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

app_id = 'org.loomview.Loomview'
private_libdir = get_option('libdir') / 'loomview'

# Paths are relative to the programs, so that an installed tree works wherever it is moved.
bin_to_prefix = ''
foreach part : get_option('bindir').split('/')
  bin_to_prefix += '../'
endforeach
program_rpath = '$ORIGIN' / bin_to_prefix / private_libdir

config = configuration_data()
config.set_quoted('LV_VERSION', meson.project_version())
config.set_quoted('LV_APP_ID', app_id)
config.set_quoted('LV_BIN_TO_LOCALEDIR', bin_to_prefix / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="loomview"',
  '-DG_LOG_DOMAIN="Loomview"',
  cc.get_supported_arguments(
    '-fno-plt', '-fno-semantic-interposition', '-fno-math-errno',
    '-Wno-unused-parameter', '-Wshadow', '-Wformat=2', '-Wundef', '-Wvla', '-Wwrite-strings',
    '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wold-style-definition', '-Wpointer-arith',
    '-Wlogical-op', '-Wduplicated-cond', '-Wimplicit-fallthrough', '-Wredundant-decls',
  ),
  language: 'c',
)

includes = include_directories('.', 'src')
math_dep = cc.find_library('m')
gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
gmodule_dep = dependency('gmodule-no-export-2.0', include_type: 'system')
pangocairo_dep = dependency('pangocairo', include_type: 'system')
png_dep = dependency('libpng', include_type: 'system')
zlib_dep = dependency('zlib', include_type: 'system')
codec_deps = [
  zlib_dep,
  dependency('libzstd', include_type: 'system'),
  dependency('liblzma', version: '>= 5.4', include_type: 'system'),
  cc.find_library('bz2', has_headers: 'bzlib.h'),
]
json_dep = dependency('json-glib-1.0', include_type: 'system')
xml_dep = dependency('libxml-2.0', include_type: 'system')
otf2_dep = dependency('otf2', version: '>= 3.0', required: get_option('otf2'),
  include_type: 'system')
if get_option('gui')
  gtk_dep = dependency('gtk+-3.0', version: '>= 3.24', include_type: 'system')
endif

subdir('data')
if get_option('gui')
  subdir('resources')
endif
subdir('src')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
