metalloid_test(filters SOURCES filters_test.cpp histogram_test.cpp)
