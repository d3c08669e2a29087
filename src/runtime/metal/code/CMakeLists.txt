target_sources(metalloid PRIVATE binary_archive.cpp built_in.cpp compile_options.cpp dynamic_library.cpp function.cpp
  function_table.cpp library.cpp pipeline.cpp pipeline_descriptor.cpp reflection.cpp source_cache.cpp type.cpp)
