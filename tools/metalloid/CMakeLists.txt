# What the benchmarks share with the command.
add_library(metalloid_command_context STATIC context.cpp files.cpp matrices.cpp text.cpp)
target_include_directories(metalloid_command_context PUBLIC .)
target_link_libraries(metalloid_command_context PUBLIC metalloid_calling metalloid_support)

add_executable(metalloid_command comparison.cpp exec.cpp html.cpp info.cpp main.cpp matmul.cpp npy.cpp png.cpp
  progress.cpp reduce.cpp report.cpp run.cpp stream.cpp values.cpp)
set_target_properties(metalloid_command PROPERTIES OUTPUT_NAME metalloid)
target_link_libraries(metalloid_command PRIVATE metalloid_command_context metalloid_sdk_tools CLI11::CLI11
  nlohmann_json::nlohmann_json PNG::PNG)
add_dependencies(metalloid_command xcrun)
target_precompile_headers(metalloid_command PRIVATE <fmt/format.h> <nlohmann/json.hpp>)
# Parsing the arguments takes no time, and optimising the parser does.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
metalloid_add_metal_library(TARGET metalloid_command SOURCES reduce.metal stream.metal)
install(TARGETS metalloid_command)
