# METALLOID_PROCESSOR names the folders whose code is built. METALLOID_NARROWER_ISAS are the values of
# METALLOID_CPU_ISA that leave something out, and METALLOID_PROGRAM_OPTIONS what a program for a Mac needs here.
set(METALLOID_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
if(METALLOID_PROCESSOR STREQUAL x86_64)
  set(METALLOID_NARROWER_ISAS sse2 avx2)
elseif(METALLOID_PROCESSOR STREQUAL aarch64)
  set(METALLOID_NARROWER_ISAS neon)
  set(METALLOID_PROGRAM_OPTIONS -fsigned-char)
else()
  message(FATAL_ERROR "Metalloid needs an x86-64 or an AArch64 processor, and this one is ${CMAKE_SYSTEM_PROCESSOR}")
endif()
