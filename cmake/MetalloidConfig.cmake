# find_package(Metalloid) gives the library Metalloid::Metalloid, the commands Metalloid::metal, Metalloid::metallib and
# Metalloid::xcrun, and the function metalloid_add_metal_library.
include("${CMAKE_CURRENT_LIST_DIR}/MetalloidTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/MetalloidShaders.cmake")
