metalloid_test(rules
  SOURCES barriers_test.cpp dispatch_test.cpp division_test.cpp large_grids_test.cpp leniency_test.cpp lockstep_test.cpp)
