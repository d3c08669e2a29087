add_library(metalloid_test_support STATIC main.cpp raised.mm rig.cpp)
target_include_directories(metalloid_test_support PUBLIC .)
target_link_libraries(metalloid_test_support PUBLIC metalloid metalloid_objective_c GTest::gtest Threads::Threads)
target_precompile_headers(metalloid_test_support PRIVATE
  <gtest/gtest.h> <algorithm> <functional> <numeric> <random> <string> <vector>)
target_compile_options(metalloid_test_support PRIVATE ${METALLOID_TEST_OPTIONS}
  PUBLIC $<$<COMPILE_LANGUAGE:OBJC,OBJCXX>:-fobjc-arc>)
