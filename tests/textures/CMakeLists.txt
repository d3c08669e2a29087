metalloid_test(textures SOURCES language_test.cpp)
metalloid_test_run(textures.check textures METALLOID_DEVICE=cpu METALLOID_CHECK=1 GTEST_FILTER=TextureLanguage.*)

if(METALLOID_TEST_WITH_VULKAN)
  find_package(Vulkan REQUIRED)
  target_sources(test_textures PRIVATE formats_test.cpp lookups.cpp samplers_test.cpp vulkan_peer.cpp)
  target_link_libraries(test_textures PRIVATE Vulkan::Vulkan fmt::fmt)
endif()
