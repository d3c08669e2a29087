metalloid_test(filters SOURCES filters_test.cpp histogram_test.cpp)

# A program that is checked must hear nothing of the library's own kernels.
metalloid_test_run(filters.checked filters METALLOID_DEVICE=cpu METALLOID_CHECK=strict
  GTEST_FILTER=Histograms.Give*:Filters.WorkInPlace*)
