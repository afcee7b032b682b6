# Python and all else that a test starts load it too, so it must not need the sanitizer itself.
glib_threads = shared_module('glib-threads', 'glib-threads.c',
  dependencies: gio_dep.partial_dependency(compile_args: true),
  override_options: ['b_sanitize=none'],
)

if get_option('b_sanitize') != 'none'
  add_test_setup('sanitized',
    exe_wrapper: find_program(meson.current_source_dir() / 'watch'),
    env: get_option('b_sanitize') != 'thread' ? {} : {
      'LD_PRELOAD': glib_threads.full_path(),
      'LOOMVIEW_THREADS': '4',
    },
    timeout_multiplier: 3,
    is_default: true,
  )
endif
