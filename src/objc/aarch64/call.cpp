// The calling convention AAPCS64.
#include "objc/call.hpp"

#include "support/sizes.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace metalloid::objc {
namespace {

static_assert(offsetof(CallFrame, integers) == 128 && offsetof(CallFrame, vectorResults) == 208 &&
                  offsetof(CallFrame, integerResults) == 272 && sizeof(CallFrame) == 288,
              "messenger.S has these numbers");

// Up to four floats of one type take a vector register each. This is 0 for any other value.
size_t vectorRegisters(const Type& type) {
  if (type.scalars.empty()) return 0;
  const Type::Scalar& first = type.scalars[0];
  const bool isHomogeneous = std::ranges::all_of(type.scalars, [&](auto scalar) { return scalar.code == first.code; });
  return isHomogeneous && std::strchr(" fdD", first.code) && type.size <= 4 * first.size ? type.size / first.size : 0;
}

bool travelsByAddress(const Type& type) { return type.size > 2 * word && vectorRegisters(type) == 0; }

// Hands out registers in order. `visit` gets a place, and the offset and size of the part of the value that goes there.
struct Registers {
  // Once a value has not fitted, no later one takes a register of that kind.
  template <class Visit> bool take(const Type& type, const Visit& visit) {
    if (const size_t count = vectorRegisters(type)) {
      const size_t size = type.size / count;
      vectorsTaken += count;
      if (vectorsTaken > vectors.size()) return false;
      for (size_t index = 0; index < count; ++index) visit(vectors[vectorsTaken - count + index], index * size, size);
    } else if (type.size > 0) {
      const size_t first = roundUp(integersTaken, divideUp(type.alignment, word));
      integersTaken = first + divideUp(type.size, word);
      if (integersTaken > integers.size()) return false;
      visit(&integers[first], 0, type.size);
    }
    return true;
  }

  std::span<uintptr_t> integers;
  std::span<std::byte[16]> vectors;
  size_t integersTaken = 0, vectorsTaken = 0;
};

// `visit` also gets the index of the value, which stands for its address if that is what travels. The result is the
// bytes of stack that the arguments take.
template <class Visit> size_t placeArguments(const Signature& signature, CallFrame& frame, const Visit& visit) {
  const Type address{.size = word, .alignment = word};
  Registers registers{frame.integers, frame.vectors};
  size_t stackSize = 0;
  for (size_t index = 1; index < signature.size(); ++index) {
    const Type& type = travelsByAddress(signature[index]) ? address : signature[index];
    if (!registers.take(type, [&](void* place, size_t offset, size_t size) { visit(index, place, offset, size); }))
      visit(index, frame.stack + takeStack(stackSize, type), 0, type.size);
  }
  return stackSize;
}

template <class Visit> void placeResult(const Type& type, CallFrame& frame, const Visit& visit) {
  Registers{frame.integerResults, frame.vectorResults}.take(type, visit);
}

} // namespace

void readArguments(const Signature& signature, CallFrame& frame, Values& values) {
  placeArguments(signature, frame, [&](size_t index, void* place, size_t offset, size_t size) {
    if (travelsByAddress(signature[index]))
      std::copy_n(*static_cast<std::byte**>(place), values[index].size(), values[index].data());
    else
      std::memcpy(&values[index][offset], place, size);
  });
}

void writeResult(const Signature& signature, const Values& values, CallFrame& frame) {
  const Type& type = signature[0];
  if (travelsByAddress(type)) std::ranges::copy(values[0], frame.resultAddress);
  placeResult(type, frame,
              [&](void* place, size_t offset, size_t size) { storeWidened(type, place, &values[0][offset], size); });
}

void callWithValues(IMP function, const Signature& signature, Values& values) {
  std::vector<std::byte> stack(largestStack(signature));
  Values copies(values.size()); // The callee may change what it is given the address of.
  CallFrame frame{.resultAddress = values[0].data(), .stack = stack.data()};
  const size_t stackSize = placeArguments(signature, frame, [&](size_t index, void* place, size_t offset, size_t size) {
    if (travelsByAddress(signature[index]))
      *static_cast<std::byte**>(place) = (copies[index] = values[index]).data();
    else
      storeWidened(signature[index], place, &values[index][offset], size);
  });
  metalloid_objc_call(function, &frame, stackSize);
  placeResult(signature[0], frame, [&](void* place, size_t offset, size_t size) {
    std::copy_n(static_cast<std::byte*>(place), size, &values[0][offset]);
  });
}

} // namespace metalloid::objc
