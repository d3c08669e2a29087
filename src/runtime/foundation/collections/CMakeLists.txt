target_sources(metalloid PRIVATE array.mm cache.mm description.mm dictionary.mm elements.mm empty_literals.cpp
  index_set.mm key_value_coding.mm map_table.mm mutable_array.mm set.mm sorting.mm table.mm)
