target_sources(metalloid_passes PRIVATE arguments.cpp conversions.cpp cube.cpp expand_textures.cpp image.cpp sampling.cpp term.cpp
  whole_positions.cpp)
