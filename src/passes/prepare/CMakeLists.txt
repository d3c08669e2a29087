target_sources(metalloid_passes PRIVATE address_tables.cpp bindings.cpp define_behavior.cpp direct_calls.cpp
  find_strides.cpp find_uses.cpp inline_calls.cpp keep_stray_accesses.cpp large_results.cpp link.cpp order_sums.cpp
  prepare.cpp separate_padding.cpp
  source_loops.cpp specialize.cpp specialize_evaluate.cpp split_aggregates.cpp stack_recursion.cpp)
# For the table of data types.
target_include_directories(metalloid_passes PRIVATE ${PROJECT_SOURCE_DIR}/include)
