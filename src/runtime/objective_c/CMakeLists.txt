# Metal and MPS for Objective-C, which the generator makes from the C++ headers.
find_program(METALLOID_GENERATOR_PYTHON python3 REQUIRED)
file(GLOB cpp_headers CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/include/Metal/*.hpp ${PROJECT_SOURCE_DIR}/include/MetalPerformanceShaders/*.hpp)
file(GLOB generator CONFIGURE_DEPENDS generator/*.py)
set(methods ${CMAKE_CURRENT_BINARY_DIR}/methods.mm)
set(generated ${methods} ${METALLOID_SDK_INCLUDE}/Metal/Metal.h
  ${METALLOID_SDK_INCLUDE}/MetalPerformanceShaders/MetalPerformanceShaders.h)
add_custom_command(OUTPUT ${generated}
  COMMAND ${METALLOID_GENERATOR_PYTHON} -B -m generator ${PROJECT_SOURCE_DIR}/include ${METALLOID_SDK_INCLUDE} ${methods}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} DEPENDS ${cpp_headers} ${generator}
  COMMENT "Generating the Objective-C API of Metal" VERBATIM)
add_custom_target(metalloid_objc_headers DEPENDS ${generated})
add_dependencies(metalloid metalloid_objc_headers)
target_sources(metalloid PRIVATE code_generation.mm ${methods})
