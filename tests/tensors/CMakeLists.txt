metalloid_test(tensors SOURCES convolution_test.cpp cooperative_test.cpp host_test.cpp language_test.cpp
  matmul_test.cpp tensor_rig.cpp)
metalloid_test_run(tensors.check tensors METALLOID_DEVICE=cpu METALLOID_CHECK=strict)
