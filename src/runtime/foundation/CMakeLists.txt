target_sources(metalloid PRIVATE autorelease_pool.mm collections.cpp core_foundation.mm dispatch.cpp error.cpp
  messages.mm number.cpp object.cpp string.cpp url.cpp)
foreach(part collections files process text values)
  add_subdirectory(${part})
endforeach()
target_link_libraries(metalloid PRIVATE metalloid_llvm nlohmann_json::nlohmann_json PkgConfig::PCRE2)
