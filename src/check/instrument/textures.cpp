#include "check/instrument/textures.hpp"

#include "passes/primitives.hpp"
#include "passes/textures/expand_textures.hpp"

#include <llvm/IR/Module.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::check {
namespace {

constexpr StringLiteral readMark = "metalloid.texel_read", writeMark = "metalloid.texel_write";

// Textures lie in device memory, so a barrier or a fence for them is one for that.
void widenTextureFlags(Function& function) {
  constexpr unsigned device = 1, texture = 4;
  for (const Op op : {Op::ThreadgroupBarrier, Op::SimdgroupBarrier, Op::Fence})
    for (CallInst* call : callsOf(function, op)) {
      IRBuilder<> builder(call);
      Value* flags = call->getArgOperand(0);
      Value* hasTexture = builder.CreateIsNotNull(builder.CreateAnd(flags, texture));
      call->setArgOperand(0, builder.CreateSelect(hasTexture, builder.CreateOr(flags, device), flags));
    }
}

} // namespace

void expandAndMarkTextures(Function& function, const PreparedKernel& kernel) {
  if (callsOf(function, Op::Texture).empty()) return;
  widenTextureFlags(function);
  const auto mark = [&](IRBuilder<>& builder, Value* record, bool writes, Value* isInside, ArrayRef<Value*> place) {
    SmallVector<Value*> operands{record, builder.CreateNot(isInside)};
    append_range(operands, place);
    builder.CreateCall(function.getParent()->getOrInsertFunction(writes ? writeMark : readMark,
                                                                 FunctionType::get(builder.getVoidTy(), true)),
                       operands);
  };
  expandTextures(function, kernel, {}, {.hook = mark});
}

std::optional<TexelMark> asTexelMark(Instruction& instruction) {
  auto* call = dyn_cast<CallInst>(&instruction);
  const StringRef name = call ? call->getCalledOperand()->getName() : "";
  if (name != readMark && name != writeMark) return std::nullopt;
  return TexelMark{call, name == writeMark};
}

} // namespace metalloid::check
