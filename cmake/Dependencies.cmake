# A build that pip starts has not run the Makefile, which installs these.
macro(metalloid_require name)
  find_package(${name} ${ARGN})
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "Building Metalloid needs ${name}. In a clone of it, run scripts/install-dependencies first.")
  endif()
endmacro()

metalloid_require(LLVM 22.1 CONFIG HINTS $ENV{CONDA_PREFIX} /usr/lib/llvm-22)
metalloid_require(fmt)
metalloid_require(nlohmann_json)
metalloid_require(TBB)
metalloid_require(CLI11)
find_package(Threads REQUIRED)

# LLVM is linked statically, so that Metalloid can share a process with another copy of it.
llvm_map_components_to_libnames(llvm_libraries
  bitreader bitwriter core irreader linker passes orcjit nativecodegen nvptxcodegen nvptxdesc nvptxinfo)
add_library(metalloid_llvm INTERFACE)
target_include_directories(metalloid_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(metalloid_llvm INTERFACE ${llvm_libraries})
