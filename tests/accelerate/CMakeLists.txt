metalloid_test(accelerate SOURCES accelerate_test.cpp
  LIBRARIES metalloid_sdk -l:libopenblas.so.0 ${CMAKE_DL_LIBS} ENGINES cpu)
