include(../support/OtherCompiler.cmake)

metalloid_test_compiler(simd.c.clang-14 host.c COMMAND clang-14)
metalloid_test_compiler(simd.c.clang host.c COMMAND ${CMAKE_C_COMPILER})
metalloid_test_compiler(simd.cpp.clang host.c COMMAND ${CMAKE_CXX_COMPILER} -x c++ -std=c++11)
metalloid_test_compiler(simd.cpp.gcc host.c COMMAND g++ -std=c++17)
foreach(version 14 22)
  metalloid_test_compiler(simd.halves.clang-${version} halves.c COMMAND clang-${version} -Wl,--wrap=__truncdfhf2
    LIBRARIES metalloid)
endforeach()
metalloid_test_compiler(simd.layout.clang-14 layout.cpp COMMAND clang++-14 -std=c++17 LIBRARIES metalloid)
metalloid_test_compiler(simd.layout.gcc layout.cpp COMMAND g++ -std=c++17 LIBRARIES metalloid)

add_executable(simd_layout layout.cpp)
target_link_libraries(simd_layout PRIVATE metalloid)
set_target_properties(simd_layout PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME simd.layout.clang COMMAND simd_layout)
set_tests_properties(simd.layout.clang PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache/simd)

# A kernel gets its own <simd/simd.h> even if the host's is on its path.
add_test(NAME simd.kernel COMMAND metal -I ${PROJECT_SOURCE_DIR}/include -c ${CMAKE_CURRENT_SOURCE_DIR}/shared.metal
  -o ${CMAKE_CURRENT_BINARY_DIR}/shared.air)
