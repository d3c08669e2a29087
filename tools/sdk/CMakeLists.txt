# What `metalloid exec` and `xcrun` share.
add_library(metalloid_sdk_tools STATIC layout.cpp process.cpp)
target_include_directories(metalloid_sdk_tools PUBLIC ..)
target_link_libraries(metalloid_sdk_tools PRIVATE metalloid_files)
