metalloid_test(sdk SOURCES cmake_test.cpp compiling_test.cpp darwin_test.cpp embedding_test.cpp exec_test.cpp
  linking_test.cpp programs_test.cpp python_test.cpp rewrite_test.cpp ../toolchain/folder_rig.cpp
  LIBRARIES metalloid_driver metalloid_darwin ENGINES cpu)
set_property(SOURCE exec_test.cpp rewrite_test.cpp PROPERTY COMPILE_DEFINITIONS METALLOID_PROCESSOR="${METALLOID_PROCESSOR}")
target_include_directories(test_sdk PRIVATE ../toolchain)
set_source_files_properties(programs_test.cpp PROPERTIES COMPILE_DEFINITIONS "PROGRAMS=\"${CMAKE_CURRENT_SOURCE_DIR}/programs\"")
add_dependencies(test_sdk metalloid_command)
metalloid_test_run(sdk.cuda sdk METALLOID_DEVICE=cuda GTEST_FILTER=Programs.*)
