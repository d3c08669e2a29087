# Plain programs, built with and without optimisation by this Clang and by the oldest that is supported.
set(sources check.m arc.m blocks.m classes.m cpp.mm exceptions.m forwarding.m manual.m messages.m reflection.m)
set_property(SOURCE manual.m PROPERTY COMPILE_OPTIONS -fno-objc-arc)
if(METALLOID_PROCESSOR STREQUAL x86_64)
  list(APPEND sources x86_64/wide_vectors.m)
  set_property(SOURCE x86_64/wide_vectors.m PROPERTY COMPILE_OPTIONS -mavx)
endif()
# Otherwise ARC leaks what an exception passes over, as it does on a Mac.
set_property(SOURCE classes.m exceptions.m forwarding.m messages.m PROPERTY COMPILE_OPTIONS -fobjc-arc-exceptions)
find_program(METALLOID_OLDEST_CLANG clang-14)

function(add_program name level)
  add_executable(${name} ${sources})
  add_library(${name}_plugin MODULE plugin.m)
  set_target_properties(${name}_plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  set_target_properties(${name} ${name}_plugin PROPERTIES LINKER_LANGUAGE CXX)
  add_dependencies(${name} ${name}_plugin)
  foreach(target ${name} ${name}_plugin)
    target_compile_options(${target} PRIVATE ${level} -fobjc-arc -Werror)
    target_link_libraries(${target} PRIVATE metalloid metalloid_sdk)
  endforeach()
endfunction()

# A CMake project has one compiler for each language, so the other is run by hand, with the system's linker.
function(link_with_oldest_clang output level options)
  set(objects)
  foreach(source IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER ${source}${level} object)
    string(APPEND object .o)
    get_property(own_options SOURCE ${source} PROPERTY COMPILE_OPTIONS)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM
      COMMAND ${METALLOID_OLDEST_CLANG} ${METALLOID_OBJC_OPTIONS} ${level} -fobjc-arc ${own_options} -fPIC -Wall -Wextra
        -Werror $<$<BOOL:$<FILTER:${source},INCLUDE,mm$>>:-std=c++17> -I${PROJECT_SOURCE_DIR}/sdk/include
        -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object} COMMAND_EXPAND_LISTS)
    list(APPEND objects ${object})
  endforeach()
  add_custom_command(OUTPUT ${output} DEPENDS ${objects} metalloid VERBATIM
    COMMAND ${METALLOID_OLDEST_CLANG} --driver-mode=g++ ${options} ${objects} $<TARGET_FILE:metalloid>
      -Wl,-rpath,$<TARGET_FILE_DIR:metalloid> -o ${output})
endfunction()

foreach(level -O0 -O2)
  add_program(objc_language${level} ${level})
  add_test(NAME objc.language${level} COMMAND objc_language${level})

  if(METALLOID_OLDEST_CLANG AND NOT METALLOID_SANITIZER)
    set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/objc_language_clang14${level})
    link_with_oldest_clang(${program} ${level} -pie ${sources})
    link_with_oldest_clang(${program}_plugin.so ${level} -shared plugin.m)
    add_custom_target(objc_language_with_clang14${level} ALL DEPENDS ${program} ${program}_plugin.so)
    add_test(NAME objc.language.clang14${level} COMMAND ${program})
  endif()
endforeach()
