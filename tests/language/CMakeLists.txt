metalloid_test(language SOURCES address_spaces_test.cpp calls_test.cpp checking_rig.cpp constants_test.cpp cpp_test.cpp
  function_constants_test.cpp graphics_test.cpp hooks_test.cpp kernels_test.cpp library_names_test.cpp matrices_test.cpp
  program_scope_test.cpp scalars_test.cpp vectors_test.cpp)
get_target_property(hooks metalloid_clang METALLOID_HOOKS)
list(JOIN hooks " " hooks)
set_source_files_properties(hooks_test.cpp PROPERTIES COMPILE_DEFINITIONS "METALLOID_HOOKS=\"${hooks}\"")
# These never reach an engine.
metalloid_test(diagnostics SOURCES bad_source_test.cpp portability_test.cpp refusals_test.cpp ENGINES cpu)
