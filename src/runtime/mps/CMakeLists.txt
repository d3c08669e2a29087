target_sources(metalloid PRIVATE matrix.cpp multiplication.cpp widening.cpp)
