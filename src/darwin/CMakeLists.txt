# The calls that programs make of Darwin itself. The library exports them, and xcrun needs only the table.
metalloid_component(darwin SOURCES macos_release.cpp system_values.cpp USES metalloid_support)
target_include_directories(metalloid_darwin PUBLIC ${PROJECT_SOURCE_DIR}/sdk/include)

add_library(metalloid_darwin_calls OBJECT availability.cpp half_conversions.cpp images.cpp mach_memory.cpp mach_time.cpp
  qos.cpp sysctl.cpp unfair_lock.cpp)
target_link_libraries(metalloid_darwin_calls PUBLIC metalloid_darwin)
