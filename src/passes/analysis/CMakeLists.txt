target_sources(metalloid_passes PRIVATE convergence.cpp lane_pattern.cpp offsets.cpp polynomial.cpp structure.cpp
  thread_table.cpp trip_count.cpp uniformity.cpp unobserved_atomics.cpp)
