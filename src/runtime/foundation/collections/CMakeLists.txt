target_sources(metalloid PRIVATE array.mm description.mm dictionary.mm elements.mm empty_literals.cpp index_set.mm
  key_value_coding.mm mutable_array.mm set.mm sorting.mm table.mm)
