#pragma once

#include <llvm/IR/IRBuilder.h>

namespace metalloid::cuda {

// A Metal matrix lies in the lanes as the tensor cores want it once the bits of the lane index are permuted. A kernel
// that uses them therefore numbers its lanes that way throughout.
enum class LaneOrder { Plain, TensorCore };

// The hardware has the row in bits 4, 3 and 2, where Metal has it in bits 4, 2 and 1.
constexpr unsigned tensorCoreLane(unsigned lane) {
  return (lane & 0b10001) | (lane & 0b00110) << 1 | (lane & 0b01000) >> 2;
}

inline llvm::Value* toHardwareLane(llvm::IRBuilder<>& builder, llvm::Value* lane, LaneOrder order) {
  if (order == LaneOrder::Plain) return lane;
  return builder.CreateOr({builder.CreateAnd(lane, 0b10001), builder.CreateShl(builder.CreateAnd(lane, 0b00110), 1),
                           builder.CreateLShr(builder.CreateAnd(lane, 0b01000), 2)});
}

inline llvm::Value* fromHardwareLane(llvm::IRBuilder<>& builder, llvm::Value* lane, LaneOrder order) {
  if (order == LaneOrder::Plain) return lane;
  return builder.CreateOr({builder.CreateAnd(lane, 0b10001), builder.CreateLShr(builder.CreateAnd(lane, 0b01100), 1),
                           builder.CreateShl(builder.CreateAnd(lane, 0b00010), 2)});
}

} // namespace metalloid::cuda
