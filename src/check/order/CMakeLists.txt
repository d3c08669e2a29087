target_sources(metalloid_check PRIVATE aliases.cpp barriers.cpp fences.cpp ordering.cpp vector_clock.cpp)
