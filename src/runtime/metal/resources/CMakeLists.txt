target_sources(metalloid PRIVATE argument_encoder.cpp buffer.cpp heap.cpp residency_set.cpp tensor.cpp
  tensor_layout.cpp)
