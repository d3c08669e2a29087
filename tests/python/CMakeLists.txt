if(NOT METALLOID_BUILD_PYTHON)
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
foreach(engine cpu cuda)
  add_test(NAME python.${engine} COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python.${engine} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT ${METALLOID_TEST_SECONDS}
    ENVIRONMENT_MODIFICATION "METALLOID_DEVICE=set:${engine};XDG_CACHE_HOME=set:${PROJECT_BINARY_DIR}/tests/cache/python.${engine};\
PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin;\
METALLOID_BUILD=set:${PROJECT_BINARY_DIR}")
endforeach()
