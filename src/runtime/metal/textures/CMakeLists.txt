target_sources(metalloid PRIVATE arguments.cpp descriptor.cpp host_copies.cpp layout.cpp pixel_format.cpp sampler.cpp
  texture.cpp views.cpp)
