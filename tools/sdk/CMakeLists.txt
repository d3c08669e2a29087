# What `metalloid exec` and `xcrun` share.
add_library(metalloid_sdk_tools STATIC layout.cpp process.cpp)
target_include_directories(metalloid_sdk_tools PUBLIC ..)
