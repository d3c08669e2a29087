// Another library's array, seen through the buffer protocol or DLPack.
#pragma once

#include "calling/parameter.hpp"
#include "calling/submit.hpp"

#include <nanobind/nanobind.h>

#include <memory>

namespace metalloid::python {

namespace nb = nanobind;

struct Array {
  // Nothing if the object is no array. It is made and destroyed under the GIL.
  static std::optional<Array> of(nb::handle object);

  size_t bytes() const;
  bool isContiguous() const;
  calling::ArrayForm form() const { return {scalar, bytes(), shape.size() > 1 ? size_t(shape.back()) : 0}; }
  calling::Memory memory() const { return {data, bytes(), gpu.has_value()}; }

  // Becomes a contiguous copy of itself, which only an array on the host can.
  void compact();

  std::byte* data = nullptr;
  calling::Scalar scalar;
  std::vector<int64_t> shape, strides; // the strides are in bytes
  bool isReadOnly = false;
  std::optional<int> gpu;
  std::optional<void*> stream; // the CUDA stream that its library works in, if it tells
  std::shared_ptr<void> owner;
};

// Chooses where work on some arrays runs, and whether the caller must wait for it.
class Placement {
public:
  // Throws if the array is on another GPU than the work.
  void add(const Array& array);

  // `wanted` may be null.
  calling::Queue& queue(MTL::Device* wanted) const;
  calling::Queue::Until until() const;

private:
  std::optional<int> gpu_;
  std::optional<void*> stream_;
  bool mustWait_ = false;
};

} // namespace metalloid::python
