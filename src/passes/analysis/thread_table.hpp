#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/IRBuilder.h>

namespace metalloid::passes {

// A number for each thread of a threadgroup, by its index, that is known when compiling. Arithmetic wraps.
class ThreadTable {
public:
  ThreadTable(uint32_t forAll = 0) : values_{forAll} {} // NOLINT(google-explicit-constructor)
  // `count` is 1, the width of a SIMD-group, or the number of threads. The numbers repeat after it.
  ThreadTable(size_t count, llvm::function_ref<uint32_t(unsigned thread)> valueAt);

  uint32_t operator[](unsigned thread) const { return values_[thread % values_.size()]; }
  llvm::ArrayRef<uint32_t> values() const { return values_; }
  size_t size() const { return values_.size(); }
  bool isUniform() const { return size() == 1; }
  bool variesBetweenSimdgroups() const;
  unsigned trailingZeros() const;

  // Whether each bit of the thread's index adds its own amount. Only then can `build` compute it.
  bool isLinear() const;
  llvm::Value* build(llvm::IRBuilderBase& builder) const;

  ThreadTable operator+(const ThreadTable& other) const;
  ThreadTable operator-(const ThreadTable& other) const;
  ThreadTable operator*(const ThreadTable& other) const;
  bool operator==(const ThreadTable&) const = default;
  bool operator<(const ThreadTable& other) const { return values_ < other.values_; }

private:
  llvm::SmallVector<uint32_t, 1> values_; // as few as repeat
};

} // namespace metalloid::passes
