# These call the compiler's parts directly, and run no kernel.
metalloid_test(passes ENGINES cpu
  SOURCES cpu_code_test.cpp ir_rig.cpp kernel_ir_test.cpp lockstep_test.cpp ptx_test.cpp source_rig.cpp
  LIBRARIES metalloid_cpu metalloid_cuda metalloid_frontend metalloid_llvm LLVMAArch64CodeGen LLVMX86CodeGen)
