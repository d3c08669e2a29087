# metalloid_test_compiler(NAME SOURCE COMMAND compiler option... [LIBRARIES target...])
#
# The test NAME, which runs what another compiler than the project's makes of the source.
function(metalloid_test_compiler name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "COMMAND;LIBRARIES")
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(folders ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/sdk/include)
  list(TRANSFORM folders PREPEND -I)
  set(libraries -lm -Wl,--no-as-needed)
  foreach(library IN LISTS arg_LIBRARIES)
    list(APPEND libraries $<TARGET_FILE:${library}> -Wl,-rpath,$<TARGET_FILE_DIR:${library}>)
  endforeach()
  add_custom_command(OUTPUT ${program} DEPENDS ${source} DEPFILE ${program}.d VERBATIM
    COMMAND ${arg_COMMAND} -Wall -Wextra -Werror ${folders} ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${libraries}
      -MD -MF ${program}.d -o ${program})
  add_custom_target(build_${name} ALL DEPENDS ${program})
  add_test(NAME ${name} COMMAND ${program})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${METALLOID_TEST_SECONDS} ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache/${name})
endfunction()
