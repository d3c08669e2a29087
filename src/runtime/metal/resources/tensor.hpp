#pragma once

#include "ir/reflection.hpp"
#include "metal/resources/buffer.hpp"
#include "metal/resources/tensor_layout.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::TensorExtents> : Object {
  explicit State(Extents numbers = {}) : values(std::move(numbers)) {}
  // It never changes.
  Object* copy() override { return objc::duplicate(*this); }

  Extents values;
};

// What <metal_tensor> reads through a handle.
struct TensorRecord {
  uint64_t address;
  std::array<int64_t, MTL_TENSOR_MAX_RANK> sizes, strides;
};

// A buffer that holds a TensorRecord. The elements are in another.
template <> struct State<MTL::Tensor> : State<MTL::Buffer> {
  using State<MTL::Buffer>::State;

  // The bytes of `elements` that hold a slice. Throws an Error unless it is inside.
  std::vector<Range> bytesOf(const MTL::TensorExtents* origin, const MTL::TensorExtents* slice) const;

  Ref<MTL::Buffer> elements;
  uint64_t offset = 0;
  MTL::TensorDataType dataType = MTL::TensorDataTypeNone;
  MTL::TensorUsage usage = 0;
  Ref<MTL::TensorExtents> dimensions, strides; // the second only over the program's buffer
};

// Throws an Error unless the buffer, which may be null, is a tensor that suits the argument.
void requireTensor(const State<MTL::Buffer>* bound, const ir::Argument& argument);

} // namespace metalloid::runtime
