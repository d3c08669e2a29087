add_executable(rebuilt_program program.cpp)
target_link_libraries(rebuilt_program PRIVATE metalloid)
set_target_properties(rebuilt_program PROPERTIES CXX_STANDARD 17 RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

metalloid_test(release SOURCES release_test.cpp LIBRARIES ${CMAKE_DL_LIBS})
set_property(SOURCE release_test.cpp PROPERTY COMPILE_DEFINITIONS SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
  LIBRARY_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" REBUILT_PROGRAM="${CMAKE_CURRENT_BINARY_DIR}/rebuilt_program")
add_dependencies(test_release rebuilt_program)
