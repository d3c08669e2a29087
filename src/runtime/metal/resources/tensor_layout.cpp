#include "metal/resources/tensor_layout.hpp"

#include "support/error.hpp"

#include <fmt/ranges.h>

namespace metalloid::runtime {
namespace {

// Far above any memory, and low enough that a count of bits fits.
constexpr int64_t mostElements = int64_t(1) << 56;

unsigned bitsOf(MTL::TensorDataType type) {
  switch (type) {
  case MTL::TensorDataTypeInt4:
  case MTL::TensorDataTypeUInt4: return 4;
  case MTL::TensorDataTypeInt8:
  case MTL::TensorDataTypeUInt8: return 8;
  case MTL::TensorDataTypeFloat16:
  case MTL::TensorDataTypeBFloat16:
  case MTL::TensorDataTypeInt16:
  case MTL::TensorDataTypeUInt16: return 16;
  case MTL::TensorDataTypeFloat32:
  case MTL::TensorDataTypeInt32:
  case MTL::TensorDataTypeUInt32: return 32;
  case MTL::TensorDataTypeNone: break;
  }
  fail("{} is not a data type of tensors", NS::Integer(type));
}

// How many elements a dimension spans.
int64_t spanOf(int64_t size, int64_t stride) {
  if (size < 0) fail("a dimension has the size {}", size);
  if (size > mostElements / stride) fail("the tensor spans more than {} elements", mostElements);
  return std::max<int64_t>(size, 1) * stride;
}

Extents denseStrides(const Extents& sizes) {
  Extents strides;
  for (int64_t next = 1; const int64_t size : sizes) next = spanOf(size, strides.emplace_back(next));
  return strides;
}

uint64_t totalOf(const std::vector<Range>& ranges) {
  uint64_t total = 0;
  for (const Range range : ranges) total += range.size();
  return total;
}

} // namespace

TensorLayout::TensorLayout(MTL::TensorDataType type, Extents dimensions)
    : bits(bitsOf(type)), sizes(std::move(dimensions)), strides(denseStrides(sizes)) {}

TensorLayout::TensorLayout(MTL::TensorDataType type, Extents dimensions, Extents steps)
    : bits(bitsOf(type)), sizes(std::move(dimensions)), strides(std::move(steps)) {
  if (strides.size() != sizes.size()) fail("there are {} strides for {} dimensions", strides.size(), sizes.size());
  int64_t least = 1;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (strides[axis] < least)
      fail("the stride of dimension {} is {}, and must be at least {}", axis, strides[axis], least);
    least = spanOf(sizes[axis], strides[axis]);
  }
}

uint64_t TensorLayout::length() const {
  if (std::ranges::count(sizes, 0) > 0) return 0;
  uint64_t last = 0;
  for (size_t axis = 0; axis < sizes.size(); ++axis) last += (sizes[axis] - 1) * strides[axis];
  return ((last + 1) * bits + 7) / 8;
}

std::vector<Range> TensorLayout::bytesOf(const Extents& origin, const Extents& slice) const {
  const size_t rank = sizes.size();
  bool isInside = origin.size() == rank && slice.size() == rank;
  for (size_t axis = 0; isInside && axis < rank; ++axis)
    isInside = origin[axis] >= 0 && slice[axis] >= 0 && slice[axis] <= sizes[axis] - origin[axis];
  if (!isInside) fail("the slice {} from {} is not inside a tensor of {}", slice, origin, sizes);

  // The first dimensions make one run, as far as they have no gaps.
  size_t outer = 0;
  int64_t run = 1, runs = 1;
  while (outer < rank && strides[outer] == run) run *= slice[outer++];
  for (size_t axis = outer; axis < rank; ++axis) runs *= slice[axis];

  std::vector<Range> ranges;
  for (int64_t number = 0; number < runs && run > 0; ++number) {
    int64_t first = 0, rest = number;
    for (size_t axis = 0; axis < rank; ++axis) {
      first += origin[axis] * strides[axis];
      if (axis < outer) continue;
      first += rest % slice[axis] * strides[axis];
      rest /= slice[axis];
    }
    if ((first | run) * bits % 8 != 0) fail("the rows of a slice of 4-bit elements must be whole bytes");
    ranges.push_back({uint64_t(first) * bits / 8, uint64_t(first + run) * bits / 8});
  }
  return ranges;
}

void forEachPiece(std::vector<Range> sources, std::vector<Range> targets,
                  const std::function<void(uint64_t, uint64_t, uint64_t)>& copy) {
  if (totalOf(sources) != totalOf(targets))
    fail("the source has {} bytes, and the destination {}", totalOf(sources), totalOf(targets));
  for (auto source = sources.begin(), target = targets.begin(); source != sources.end();) {
    const uint64_t size = std::min(source->size(), target->size());
    copy(source->begin, target->begin, size);
    source->begin += size;
    target->begin += size;
    if (source->empty()) ++source;
    if (target->empty()) ++target;
  }
}

} // namespace metalloid::runtime
