# The compiler drivers, apart from the program so that tests can call them. They read a line with Clang's own table.
add_library(metalloid_driver STATIC driver/arguments.cpp driver/assembly.cpp driver/frameworks.cpp driver/includes.cpp
  driver/link.cpp driver/processor.cpp driver/rewrite.cpp driver/sources.cpp driver/system_clang.cpp)
target_include_directories(metalloid_driver PUBLIC .)
target_include_directories(metalloid_driver SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(metalloid_driver PUBLIC metalloid_sdk_tools metalloid_files fmt::fmt-header-only
  PRIVATE ${LLVM_LIBRARY_DIR}/libclangOptions.a LLVMOption LLVMSupport)

add_executable(xcrun main.cpp system_tools.cpp)
add_executable(Metalloid::xcrun ALIAS xcrun)
target_link_libraries(xcrun PRIVATE metalloid_driver metalloid_darwin)
add_dependencies(xcrun metal metallib metalloid_sdk_files)

# Their time goes into starting up, so optimising them would only slow the build.
foreach(target metalloid_driver xcrun)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
target_precompile_headers(metalloid_driver PRIVATE <filesystem> <map> <set> <vector> <fmt/format.h>
  <llvm/ADT/StringExtras.h>)
