# metalloid_add_metal_library(TARGET target SOURCES file.metal... [OPTIONS argument...])
#
# Compiles the sources with `metal OPTIONS`, links them, and embeds the result in the target, where
# MTL::Device::newDefaultLibrary finds it. A change to a source, to a file that it includes, or to Metalloid's library,
# which holds the compiler and the standard headers, rebuilds it.
function(metalloid_add_metal_library)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET" "SOURCES;OPTIONS")
  if(NOT arg_TARGET OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: metalloid_add_metal_library(TARGET target SOURCES file... [OPTIONS argument...])")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${arg_TARGET}.metal")
  file(MAKE_DIRECTORY "${folder}")

  set(objects)
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(stem "${source}" NAME_WE)
    list(LENGTH objects position)
    set(object "${folder}/${position}-${stem}.air")
    add_custom_command(OUTPUT "${object}"
      COMMAND Metalloid::metal ${arg_OPTIONS} -c "${source}" -o "${object}" -MD -MF "${object}.d"
      DEPENDS "${source}" Metalloid::metal "$<TARGET_FILE:Metalloid::Metalloid>" DEPFILE "${object}.d"
      COMMENT "Compiling ${stem}.metal" VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND objects "${object}")
  endforeach()

  set(library "${folder}/default.metallib")
  add_custom_command(OUTPUT "${library}" COMMAND Metalloid::metal ${objects} -o "${library}" DEPENDS ${objects}
    COMMENT "Linking the Metal library of ${arg_TARGET}" VERBATIM)

  file(CONFIGURE OUTPUT "${folder}/embed.cpp" @ONLY CONTENT [[
#include <cstddef>

asm(R"asm(
  .pushsection .rodata
  .balign 16
metalloid_library_begin:
  .incbin "@library@"
metalloid_library_end:
  .popsection
)asm");

extern "C" __attribute__((visibility("hidden"))) const char metalloid_library_begin[], metalloid_library_end[];
extern "C" void metalloid_register_default_library(const void* bytes, std::size_t size);

// Before the program's own static objects, which may ask for the library.
__attribute__((constructor(101))) static void registerLibrary() {
  metalloid_register_default_library(metalloid_library_begin, metalloid_library_end - metalloid_library_begin);
}
]])
  set_source_files_properties("${folder}/embed.cpp" PROPERTIES OBJECT_DEPENDS "${library}")
  target_sources(${arg_TARGET} PRIVATE "${folder}/embed.cpp" "${library}")
endfunction()
