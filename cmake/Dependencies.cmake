find_package(LLVM 22.1 CONFIG REQUIRED HINTS $ENV{CONDA_PREFIX} /usr/lib/llvm-22)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
# Without this, a missing linker would show only after minutes of compiling.
find_program(METALLOID_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# LLVM is linked statically, so that Metalloid can share a process with another copy of it.
llvm_map_components_to_libnames(llvm_libraries
  bitreader bitwriter core irreader linker passes orcjit nativecodegen nvptxcodegen nvptxdesc nvptxinfo)
add_library(metalloid_llvm INTERFACE)
target_include_directories(metalloid_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(metalloid_llvm INTERFACE ${llvm_libraries})
