#include "array.hpp"

#include "sources.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace metalloid::python {
namespace {

std::byte* gather(const Array& array, size_t axis, const std::byte* from, std::byte* to) {
  if (axis == array.shape.size()) return std::copy_n(from, array.scalar.size, to);
  for (int64_t i = 0; i < array.shape[axis]; ++i) to = gather(array, axis + 1, from + i * array.strides[axis], to);
  return to;
}

} // namespace

std::optional<Array> Array::of(nb::handle object) {
  if (auto array = throughBufferProtocol(object)) return array;
  return throughDLPack(object);
}

size_t Array::bytes() const {
  size_t total = scalar.size;
  for (const int64_t extent : shape) total *= extent;
  return total;
}

bool Array::isContiguous() const {
  int64_t stride = int64_t(scalar.size);
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis])
    if (shape[axis] != 1 && strides[axis] != stride) return bytes() == 0;
  return true;
}

void Array::requireWritable() const {
  if (signChange)
    throw std::invalid_argument(
        fmt::format("it is written to, and the array is a {} view, whose memory holds the other sign: resolve it first",
                    signChange));
  if (isReadOnly) throw std::invalid_argument("it is written to, and the array is read-only");
}

bool Array::isAlignedTo(size_t alignment) const {
  return bytes() == 0 || reinterpret_cast<uintptr_t>(data) % alignment == 0;
}

calling::Memory Array::ownMemory(size_t alignment, bool isWritten) const {
  if (signChange)
    throw std::invalid_argument(
        fmt::format("the array is a {} view, whose own memory holds the other sign: resolve it first", signChange));
  if (isWritten) requireWritable();
  if (!isAlignedTo(alignment))
    throw std::invalid_argument(fmt::format("the array is not aligned to {} bytes", alignment));
  if (bytes() == 0) return memory();
  int64_t lowest = 0, highest = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    (strides[axis] < 0 ? lowest : highest) += (shape[axis] - 1) * strides[axis];
  return {data + lowest, size_t(highest - lowest) + scalar.size, gpu.has_value()};
}

void Array::prepare(size_t alignment, bool isWritten) {
  if (isWritten) requireWritable();
  if (isAlignedTo(alignment) && isContiguous()) return;
  if (isWritten || gpu)
    throw std::invalid_argument(fmt::format("it is {}, and the array is {}", isWritten ? "written to" : "on a GPU",
                                            isContiguous() ? fmt::format("not aligned to {} bytes", alignment)
                                                           : "strided, not contiguous in C order"));
  isPacked |= !isContiguous();
  const auto copy = std::make_shared<std::vector<std::byte>>(bytes());
  gather(*this, 0, data, copy->data());
  data = copy->data();
  strides = contiguousStrides();
  owner = copy;
}

} // namespace metalloid::python
