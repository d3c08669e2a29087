# The math library: compiled to one bitcode file, which ir::linkMath embeds.
set(flags --target=nvptx64 -std=c++20 -O2 -ffreestanding -fno-exceptions -ffp-contract=off -fno-math-errno
  -fbuiltin -fno-convergent-functions -fno-vectorize -fno-slp-vectorize -fno-ident -Wall -Wextra
  -fdenormal-fp-math=dynamic
  # Inline every helper, and turn every branch not marked unlikely into a select.
  -mllvm -inline-threshold=10000 -mllvm -phi-node-folding-threshold=1000
  -mllvm -two-entry-phi-node-folding-threshold=1000)
set(relaxed_flags -fapprox-func)
set(parts)
foreach(part approximate exact exponential relaxed trigonometric)
  add_custom_command(OUTPUT ${part}.bc DEPENDS ${part}.cpp floats.hpp functions.hpp
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang ${flags} ${${part}_flags} -emit-llvm -c
      ${CMAKE_CURRENT_SOURCE_DIR}/${part}.cpp -o ${part}.bc)
  list(APPEND parts ${part}.bc)
endforeach()
add_custom_command(OUTPUT math.bc DEPENDS ${parts} COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o math.bc)
add_custom_target(metalloid_math_bitcode DEPENDS math.bc)

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/math.bc)
add_dependencies(metalloid_ir metalloid_math_bitcode)
set_source_files_properties(../math.cpp TARGET_DIRECTORY metalloid_ir PROPERTIES OBJECT_DEPENDS ${bitcode}
  COMPILE_DEFINITIONS METALLOID_MATH_BITCODE="${bitcode}" SKIP_PRECOMPILE_HEADERS ON)
