include(../support/OtherCompiler.cmake)

metalloid_test(dispatch SOURCES both_headers_test.mm data_test.mm os_test.mm queues_test.mm waiting_test.mm
  LIBRARIES ${CMAKE_DL_LIBS} ENGINES cpu)
set_property(SOURCE both_headers_test.mm APPEND PROPERTY COMPILE_DEFINITIONS
  LIBRARY_FILE="${PROJECT_SOURCE_DIR}/tests/release/kernels-0.1.0.metallib")

add_library(other_libdispatch SHARED other_libdispatch.c)
set_target_properties(other_libdispatch PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
metalloid_test_compiler(dispatch.ours-first without_blocks.cpp COMMAND g++ -std=c++17 LIBRARIES metalloid other_libdispatch)
metalloid_test_compiler(dispatch.other-first without_blocks.cpp COMMAND g++ -std=c++17 LIBRARIES other_libdispatch metalloid)
