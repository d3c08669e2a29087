// For files that are compiled with blocks.
#pragma once

#include <Block.h>

#include <functional>

namespace metalloid::objc {

// Holds a reference to a block on the heap, and calls it.
template <class Block> class HeldBlock {
public:
  explicit HeldBlock(Block block) : block_(Block_copy(block)) {}
  HeldBlock(const HeldBlock& other) : HeldBlock(other.block_) {}
  HeldBlock& operator=(const HeldBlock&) = delete;
  ~HeldBlock() { Block_release(block_); }

  template <class... Arguments> decltype(auto) operator()(Arguments&&... arguments) const {
    return block_(std::forward<Arguments>(arguments)...);
  }

private:
  Block block_;
};

// Empty for nil.
template <class Result, class... Parameters>
std::function<Result(Parameters...)> functionOf(Result (^block)(Parameters...)) {
  if (!block) return {};
  return HeldBlock(block);
}

} // namespace metalloid::objc
