# The static part of GCC's C++ runtime has the demangler, and adds no library to load at start-up.
demangler_dep = cc.find_library('supc++', static: true)

analysis_library = static_library('analysis',
  files(
    'analysis.c',
    'count-walk.c',
    'counter-lookup.c',
    'counter-readings.c',
    'counts.c',
    'language.c',
    'matcher.c',
    'messages.c',
    'names.c',
    'namesakes.c',
    'option.c',
    'output-guard.c',
    'profile-sums.c',
    'profile.c',
    'query-keywords.c',
    'query.c',
    'scope.c',
    'search.c',
    'slice-sums.c',
    'slices.c',
    'source-file.c',
    'state-sweep.c',
    'summary-sweep.c',
    'table-writers.c',
    'table.c',
    'units.c',
    'useful.c',
  ),
  dependencies: [core_dep, demangler_dep],
)
analysis_dep = declare_dependency(
  link_with: analysis_library,
  dependencies: [core_dep, demangler_dep],
)
