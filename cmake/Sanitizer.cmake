# With METALLOID_SANITIZER set to address or thread, instruments the runtime and its tests. The compiler is left out,
# because the LLVM that it is linked to is not instrumented.
set(METALLOID_SANITIZER "" CACHE STRING "The sanitizer to build the runtime with")
if(METALLOID_SANITIZER)
  set(tests test_dispatch test_foundation test_metal_objc test_objc test_runtime objc_language-O0 objc_language-O2)
  add_custom_target(sanitized_tests DEPENDS ${tests})
  foreach(target metalloid metalloid_coherence metalloid_cpu metalloid_cuda metalloid_engine metalloid_objc fake_cuda
          metalloid_test_support ${tests})
    target_compile_options(${target} PRIVATE -fsanitize=${METALLOID_SANITIZER} -fno-omit-frame-pointer -g1)
  endforeach()
  # Each program brings the sanitizer's runtime, which the library then finds.
  target_link_options(metalloid INTERFACE -fsanitize=${METALLOID_SANITIZER})
else()
  target_link_options(metalloid PRIVATE LINKER:-z,defs)
endif()
