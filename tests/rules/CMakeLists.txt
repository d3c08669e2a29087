metalloid_test(rules
  SOURCES alignment_test.cpp arithmetic_test.cpp barriers_test.cpp constant_operands_test.cpp dispatch_test.cpp
    division_test.cpp large_grids_test.cpp
    leniency_test.cpp lockstep_test.cpp long_loops_test.cpp matrices_test.cpp memory_test.cpp narrow_values_test.cpp rows_test.cpp
    row_loops_test.cpp sequences_test.cpp traps_test.cpp vector_idioms_test.cpp
  LIBRARIES fmt::fmt)

# With it, the dispatches of a concurrent encoder overlap.
metalloid_test_run(rules.cuda.m5 rules METALLOID_DEVICE=cuda METALLOID_APPLE_GPU=M5 GTEST_FILTER=Sequences.*)
