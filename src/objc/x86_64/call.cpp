// The System V calling convention.
#include "objc/call.hpp"

#include "support/error.hpp"
#include "support/sizes.hpp"

#include <algorithm>
#include <cstring>
#include <span>

// messenger.S reads this.
extern "C" const bool metalloid_objc_has_avx = (__builtin_cpu_init(), __builtin_cpu_supports("avx"));

namespace metalloid::objc {
namespace {

static_assert(offsetof(CallFrame, integers) == 128 && offsetof(CallFrame, vectorResults) == 192 &&
                  offsetof(CallFrame, x87Results) == 240 && sizeof(CallFrame) == 288,
              "messenger.S has these numbers");

// How many x87 registers a result of this type takes.
size_t x87Registers(const Type& type) {
  const bool allLongDouble = std::ranges::all_of(type.scalars, [](auto scalar) { return scalar.code == 'D'; });
  return allLongDouble && (type.size == sizeof(long double) || type.code() == 'j') ? type.scalars.size() : 0;
}

bool fitsRegisters(const Type& type) {
  return type.size <= 2 * word && std::ranges::none_of(type.scalars, [](auto scalar) { return scalar.code == 'D'; });
}

bool returnsInMemory(const Type& type) { return !fitsRegisters(type) && x87Registers(type) == 0; }

// For each word of the value, whether it goes in an integer register rather than a vector one.
std::vector<bool> integerWords(const Type& type) {
  std::vector<bool> words(divideUp(type.size, word));
  for (const Type::Scalar& scalar : type.scalars)
    if (!std::strchr(" fd", scalar.code))
      std::fill_n(words.begin() + scalar.offset / word, divideUp(scalar.size, word), true);
  return words;
}

// Hands out registers in order. `visit` gets a place, and the offset and size of the part of the value that goes there.
struct Registers {
  template <class Visit> bool take(const Type& type, const Visit& visit) {
    if (!fitsRegisters(type)) return false;
    const std::vector<bool> words = integerWords(type);
    const size_t wanted = std::ranges::count(words, true);
    if (wanted > integers.size() || words.size() - wanted > vectors.size()) return false;
    for (size_t index = 0; index < words.size(); ++index) {
      void* place = words[index] ? static_cast<void*>(integers.data()) : vectors.data();
      words[index] ? void(integers = integers.subspan(1)) : void(vectors = vectors.subspan(1));
      visit(place, index * word, std::min(word, type.size - index * word));
    }
    return true;
  }

  std::span<uintptr_t> integers;
  std::span<std::byte[16]> vectors;
};

// `visit` also gets the index of the value. The result is the bytes of stack that the arguments take.
template <class Visit> size_t placeArguments(const Signature& signature, CallFrame& frame, const Visit& visit) {
  Registers registers{std::span(frame.integers).subspan(returnsInMemory(signature[0])), frame.vectors};
  size_t stackSize = 0;
  for (size_t index = 1; index < signature.size(); ++index) {
    const Type& type = signature[index];
    if (!registers.take(type, [&](void* place, size_t offset, size_t size) { visit(index, place, offset, size); }))
      visit(index, frame.stack + takeStack(stackSize, type), 0, type.size);
  }
  return stackSize;
}

template <class Visit> void placeResult(const Type& type, CallFrame& frame, const Visit& visit) {
  if (x87Registers(type) > 0)
    visit(frame.x87Results, 0, type.size);
  else
    Registers{frame.integerResults, frame.vectorResults}.take(type, visit);
}

} // namespace

void readArguments(const Signature& signature, CallFrame& frame, Values& values) {
  if (frame.returnsInMemory() != returnsInMemory(signature[0]))
    fail("its result is not of the type {} that the signature gives", signature[0].encoding);
  placeArguments(signature, frame, [&](size_t index, void* place, size_t offset, size_t size) {
    std::copy_n(static_cast<std::byte*>(place), size, values[index].data() + offset);
  });
}

void writeResult(const Signature& signature, const Values& values, CallFrame& frame) {
  const Type& type = signature[0];
  frame.x87ResultsUsed = x87Registers(type);
  if (returnsInMemory(type)) {
    frame.integerResults[0] = frame.integers[0];
    std::ranges::copy(values[0], reinterpret_cast<std::byte*>(frame.integers[0]));
  }
  placeResult(type, frame,
              [&](void* place, size_t offset, size_t size) { storeWidened(type, place, &values[0][offset], size); });
}

void callWithValues(IMP function, const Signature& signature, Values& values) {
  std::vector<std::byte> stack(largestStack(signature));

  CallFrame frame{.vectorsUsed = std::size(frame.vectors), .stack = stack.data()};
  frame.x87ResultsUsed = x87Registers(signature[0]);
  if (returnsInMemory(signature[0])) frame.integers[0] = reinterpret_cast<uintptr_t>(values[0].data());
  const size_t stackSize = placeArguments(signature, frame, [&](size_t index, void* place, size_t offset, size_t size) {
    storeWidened(signature[index], place, values[index].data() + offset, size);
  });
  metalloid_objc_call(function, &frame, stackSize);
  placeResult(signature[0], frame,
              [&](void* place, size_t offset, size_t size) { std::memcpy(&values[0][offset], place, size); });
}

} // namespace metalloid::objc
