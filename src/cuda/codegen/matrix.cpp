#include "cuda/codegen/matrix.hpp"

#include "passes/expand_simd.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

using Builder = IRBuilder<>;

enum Operand : unsigned { Left = 0, Right = 2, Addend = 4, Input = 6 };

Value* pairOf(Builder& builder, Value* first, Value* second) {
  Value* empty = PoisonValue::get(FixedVectorType::get(first->getType(), 2));
  return builder.CreateInsertElement(builder.CreateInsertElement(empty, first, uint64_t(0)), second, 1);
}

Value* multiplyWithShuffles(Builder& builder, CallInst& call) {
  Value* lane = createOp(builder, Op::Lane, builder.getInt32Ty());
  Value* row = builder.CreateAnd(lane, ir::matrixLane(7, 0));
  Value* column = builder.CreateAnd(lane, ir::matrixLane(0, 7));
  std::array<Value*, 2> sums{call.getArgOperand(Addend), call.getArgOperand(Addend + 1)};
  for (unsigned step = 0; step < 8; ++step) {
    Value* left =
        createShuffle(builder, call.getArgOperand(Left + step % 2), builder.CreateOr(row, ir::matrixLane(0, step)));
    for (auto [which, sum] : enumerate(sums)) {
      Value* right =
          createShuffle(builder, call.getArgOperand(Right + which), builder.CreateOr(column, ir::matrixLane(step, 0)));
      sum = builder.CreateIntrinsic(builder.getFloatTy(), Intrinsic::fma, {left, right, sum});
    }
  }
  return pairOf(builder, sums[0], sums[1]);
}

Value* multiplyOnTensorCores(Builder& builder, CallInst& call, bool isHalf) {
  Type* element = isHalf ? builder.getHalfTy() : builder.getBFloatTy();
  Type* fragment = isHalf ? static_cast<Type*>(FixedVectorType::get(element, 2)) : builder.getInt32Ty();
  const auto packed = [&](Operand matrix) {
    return builder.CreateBitCast(pairOf(builder, builder.CreateFPTrunc(call.getArgOperand(matrix), element),
                                        builder.CreateFPTrunc(call.getArgOperand(matrix + 1), element)),
                                 builder.getInt32Ty());
  };
  // The right factor goes in by columns.
  auto* transpose = InlineAsm::get(FunctionType::get(builder.getInt32Ty(), builder.getInt32Ty(), false),
                                   "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", "=r,r", false);
  CallInst* right = builder.CreateCall(transpose, packed(Right));
  right->setConvergent();
  right->setDoesNotAccessMemory();
  right->setDoesNotThrow();
  Value* zero = ConstantFP::getZero(builder.getFloatTy());
  Value* sums = builder.CreateIntrinsic(
      isHalf ? Intrinsic::nvvm_mma_m16n8k8_row_col_f32_f32 : Intrinsic::nvvm_mma_m16n8k8_row_col_bf16,
      {builder.CreateBitCast(packed(Left), fragment), Constant::getNullValue(fragment),
       builder.CreateBitCast(right, fragment), call.getArgOperand(Addend), call.getArgOperand(Addend + 1), zero, zero});
  return pairOf(builder, builder.CreateExtractValue(sums, 0), builder.CreateExtractValue(sums, 1));
}

} // namespace

// The hardware has the row in bits 4, 3 and 2, where Metal has it in bits 4, 2 and 1.
Value* toHardwareLane(Builder& builder, Value* lane, LaneOrder order) {
  if (order == LaneOrder::Plain) return lane;
  return builder.CreateOr({builder.CreateAnd(lane, 0b10001), builder.CreateShl(builder.CreateAnd(lane, 0b00110), 1),
                           builder.CreateLShr(builder.CreateAnd(lane, 0b01000), 2)});
}

Value* fromHardwareLane(Builder& builder, Value* lane, LaneOrder order) {
  if (order == LaneOrder::Plain) return lane;
  return builder.CreateOr({builder.CreateAnd(lane, 0b10001), builder.CreateLShr(builder.CreateAnd(lane, 0b01100), 1),
                           builder.CreateShl(builder.CreateAnd(lane, 0b00010), 2)});
}

LaneOrder lowerMatrixProducts(Function& function, unsigned architecture) {
  LaneOrder order = LaneOrder::Plain;
  replaceCalls(function, Op::MatrixMultiply, [&](Builder& builder, CallInst& call) {
    const auto input = ir::MatrixInput(constantOperand(call, Input));
    const bool isHalf = input == ir::MatrixInput::Half;
    if (input == ir::MatrixInput::Float || architecture < (isHalf ? 75U : 80U))
      return multiplyWithShuffles(builder, call);
    order = LaneOrder::TensorCore;
    return multiplyOnTensorCores(builder, call, isHalf);
  });
  return order;
}

} // namespace metalloid::cuda
