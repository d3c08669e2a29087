metalloid_test(tensors SOURCES convolution_test.cpp cooperative_test.cpp host_test.cpp language_test.cpp
  matmul_test.cpp product_loops_test.cpp tensor_rig.cpp
    wide_threadgroups_test.cpp)
# Of the products, one for each way that they reach memory.
metalloid_test_run(tensors.check tensors METALLOID_DEVICE=cpu METALLOID_CHECK=strict
  GTEST_FILTER=Cooperative.*:HostTensors.*:TensorLanguage.*:*/Transposed*:*/OddConstantDepth:*/EachThread:*/Strided*)
