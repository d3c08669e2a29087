target_sources(metalloid PRIVATE fourier.cpp math.cpp vectors.cpp)
