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
  std::vector<int64_t> contiguousStrides() const;
  bool isContiguous() const;
  calling::ArrayForm form() const { return {scalar, bytes(), shape.size() > 1 ? size_t(shape.back()) : 0, fields}; }
  calling::Memory memory() const { return {data, bytes(), gpu.has_value()}; }

  // Leaves it contiguous and aligned, or throws. Only an input on the host can become a copy of itself for that.
  void prepare(size_t alignment, bool isWritten);

  std::byte* data = nullptr;
  calling::Scalar scalar;
  std::vector<int64_t> shape, strides; // the strides are in bytes
  std::vector<calling::Field> fields;
  bool isReadOnly = false;
  std::optional<int> gpu;
  std::optional<void*> stream; // the CUDA stream that its library works in, if it tells
  std::shared_ptr<void> owner;
};

} // namespace metalloid::python
