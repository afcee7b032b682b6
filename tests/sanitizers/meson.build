# These are preloaded into Python and all else that a test starts, so they must need no sanitizer.
library_leaks = shared_module('library-leaks', 'library-leaks.c',
  dependencies: gio_dep.partial_dependency(compile_args: true),
  override_options: ['b_sanitize=none'],
)
glib_threads = shared_module('glib-threads', 'glib-threads.c',
  dependencies: gio_dep.partial_dependency(compile_args: true),
  override_options: ['b_sanitize=none'],
)

if get_option('b_sanitize') == 'thread'
  sanitizer_env = {'LD_PRELOAD': glib_threads.full_path(), 'LOOMVIEW_THREADS': '4'}
else
  sanitizer_env = {'LD_PRELOAD': library_leaks.full_path()}
endif
if get_option('b_sanitize') != 'none'
  add_test_setup('sanitized',
    exe_wrapper: find_program(meson.current_source_dir() / 'watch'),
    env: sanitizer_env,
    timeout_multiplier: 3,
    is_default: true,
  )
endif
