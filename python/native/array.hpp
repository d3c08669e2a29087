// Another library's array, seen through the buffer protocol or DLPack.
#pragma once

#include "calling/image.hpp"

#include <nanobind/nanobind.h>

#include <memory>

namespace metalloid::python {

namespace nb = nanobind;

struct Array {
  // Nothing if the object is no array. It is made and destroyed under the GIL.
  static std::optional<Array> of(nb::handle object);

  size_t bytes() const;
  std::vector<int64_t> contiguousStrides() const { return calling::contiguousStrides(shape, scalar.size); }
  bool isContiguous() const;
  calling::ArrayForm form() const { return {scalar, bytes(), shape.size() > 1 ? size_t(shape.back()) : 0, fields}; }
  calling::Memory memory() const { return {data, bytes(), gpu.has_value()}; }

  void requireWritable() const;

  // Leaves it contiguous and aligned, or throws. Only an input on the host can become a copy of itself for that.
  void prepare(size_t alignment, bool isWritten);

  // For a kernel that follows the strides itself: the memory from the lowest element to the highest. Throws as
  // `prepare` does, and never copies.
  calling::Memory ownMemory(size_t alignment, bool isWritten) const;

  std::byte* data = nullptr;
  calling::Scalar scalar;
  std::vector<int64_t> shape, strides; // the strides are in bytes
  std::vector<calling::Field> fields;
  bool isReadOnly = false;
  bool isPacked = false;            // it is a copy of a strided view
  const char* signChange = nullptr; // "conjugated" or "negated", if it is a copy of such a view
  std::optional<int> gpu;
  std::optional<void*> stream; // the CUDA stream that its library works in, if it tells
  std::shared_ptr<void> owner;

private:
  bool isAlignedTo(size_t alignment) const;
};

// What `metalloid.strided` makes.
struct Strided {
  nb::object view;
};

// What `metalloid.texture` and `metalloid.sampler` make.
struct Texture {
  nb::object array;
  calling::ImageOptions options;
};

struct Sampler {
  NS::SharedPtr<MTL::SamplerDescriptor> descriptor;
};

} // namespace metalloid::python
