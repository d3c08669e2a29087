#include "cuda/codegen/matrix/tensor_cores.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace metalloid::cuda {
namespace {

// Each has 8 of a float's 24 significant bits.
constexpr unsigned piecesOfAFloat = 3;

Type* elementOf(const Pairs& pairs) { return pairs[0]->getType()->getScalarType(); }

Sums createInstruction(IRBuilderBase& builder, Intrinsic::ID instruction, ArrayRef<Value*> factors, const Sums& sums) {
  Type* fragment = Intrinsic::getType(builder.getContext(), instruction)->getParamType(0);
  auto operands = map_to_vector<10>(factors, [&](Value* factor) { return builder.CreateBitCast(factor, fragment); });
  append_range(operands, sums);
  CallInst* call = builder.CreateIntrinsic(instruction, operands);
  call->setConvergent();
  Sums results{};
  for (auto [index, result] : enumerate(results)) result = builder.CreateExtractValue(call, index);
  return results;
}

Pairs transposed(IRBuilderBase& builder, const Pairs& pairs) {
  auto* transpose = InlineAsm::get(FunctionType::get(builder.getInt32Ty(), builder.getInt32Ty(), false),
                                   "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", "=r,r", false);
  return map_to_vector<4>(pairs, [&](Value* pair) {
    CallInst* call = builder.CreateCall(transpose, builder.CreateBitCast(pair, builder.getInt32Ty()));
    call->setConvergent();
    call->setDoesNotAccessMemory();
    call->setDoesNotThrow();
    call->addFnAttr(Attribute::WillReturn);
    return builder.CreateBitCast(call, pair->getType());
  });
}

// Both factors hold halves, or both bfloats.
Sums multiplyNarrow(IRBuilderBase& builder, Pairs left, const Pairs& right, const Sums& sums) {
  constexpr Intrinsic::ID ofHalves[] = {Intrinsic::nvvm_mma_m16n8k8_row_col_f32_f32,
                                        Intrinsic::nvvm_mma_m16n8k16_row_col_f32_f32};
  constexpr Intrinsic::ID ofBFloats[] = {Intrinsic::nvvm_mma_m16n8k8_row_col_bf16,
                                         Intrinsic::nvvm_mma_m16n8k16_row_col_bf16};
  left.append(right);
  return createInstruction(builder, (elementOf(right)->isHalfTy() ? ofHalves : ofBFloats)[right.size() - 1], left,
                           sums);
}

Value* floatAt(IRBuilderBase& builder, Value* pair, unsigned index) {
  return builder.CreateFPExt(builder.CreateExtractElement(pair, index), builder.getFloatTy());
}

// The hardware ignores a float's low 13 bits. It numbers the inner dimension differently, but alike in both factors.
Sums multiplyRounded(IRBuilderBase& builder, const TensorProduct& product, Sums sums) {
  // The left factor's registers must be neighbours. Unless something computes them, the driver moves them for each use.
  const auto leftAt = [&](Value* pair, unsigned index) {
    // This is too little to change a number of 11 bits, and brings the others' truncation nearer to rounding.
    constexpr double nudge = 1 + 0x1p-12;
    Value* number = floatAt(builder, pair, index);
    return elementOf(product.left)->isFloatTy() ? builder.CreateFMul(number, ConstantFP::get(number->getType(), nudge))
                                                : number;
  };
  for (auto [step, right] : enumerate(product.right)) {
    Value *upper = product.left[2 * step], *lower = product.left[2 * step + 1];
    sums = createInstruction(builder, Intrinsic::nvvm_mma_m16n8k8_row_col_tf32,
                             {leftAt(upper, 0), leftAt(lower, 0), leftAt(upper, 1), leftAt(lower, 1),
                              floatAt(builder, right, 0), floatAt(builder, right, 1)},
                             sums);
  }
  return sums;
}

// Matrices of bfloats, the largest first, whose sum is exactly the factor wherever that is finite. Elsewhere all but
// the first hold NaN.
SmallVector<Pairs, piecesOfAFloat> split(IRBuilderBase& builder, const Pairs& factor) {
  if (elementOf(factor)->isBFloatTy()) return {factor};
  constexpr unsigned upperHalves = 0x7632, upperHalf = 0xFFFF0000;
  SmallVector<Pairs, piecesOfAFloat> pieces(elementOf(factor)->isHalfTy() ? 2 : piecesOfAFloat);
  const auto bitsOf = [&](Value* number) { return builder.CreateBitCast(number, builder.getInt32Ty()); };
  for (Value* pair : factor) {
    std::array rest{floatAt(builder, pair, 0), floatAt(builder, pair, 1)};
    for (Pairs& piece : pieces) {
      Value* packed = builder.CreateIntrinsic(Intrinsic::nvvm_prmt,
                                              {bitsOf(rest[0]), bitsOf(rest[1]), builder.getInt32(upperHalves)});
      piece.push_back(builder.CreateBitCast(packed, FixedVectorType::get(builder.getBFloatTy(), 2)));
      for (Value*& each : rest)
        each = builder.CreateFSub(each,
                                  builder.CreateBitCast(builder.CreateAnd(bitsOf(each), upperHalf), each->getType()));
    }
  }
  return pieces;
}

// The hardware truncates as it sums, which would add up over a long product. So it starts from zero.
Sums multiplyPieces(IRBuilderBase& builder, const TensorProduct& product, Sums sums) {
  const auto left = split(builder, product.left);
  auto right = split(builder, product.right);
  if (!product.isRightTransposed)
    for (Pairs& piece : right) piece = transposed(builder, piece);
  Type* number = builder.getFloatTy();
  Sums partial;
  partial.fill(ConstantFP::getZero(number));
  for (const unsigned smallness : reverse(seq(1U, piecesOfAFloat)))
    for (const unsigned a : seq(smallness + 1))
      if (const unsigned b = smallness - a; a < left.size() && b < right.size())
        partial = multiplyNarrow(builder, left[a], right[b], partial);
  // Where a factor is not finite, this drops the NaN of its small pieces, and the large ones decide.
  Value* lowest = ConstantFP::get(number, APFloat::getLargest(APFloat::IEEEsingle(), /*Negative=*/true));
  for (Value*& each : partial) each = builder.CreateMaxNum(each, lowest);
  partial = multiplyNarrow(builder, left[0], right[0], partial);
  for (auto [sum, each] : zip_equal(sums, partial)) sum = builder.CreateFAdd(sum, each);
  return sums;
}

} // namespace

Value* createPair(IRBuilderBase& builder, Value* first, Value* second) {
  Value* empty = PoisonValue::get(FixedVectorType::get(first->getType(), 2));
  return builder.CreateInsertElement(builder.CreateInsertElement(empty, first, uint64_t(0)), second, 1);
}

Value* createMatrixLoad(IRBuilderBase& builder, Intrinsic::ID instruction, Value* rows) {
  CallInst* words = builder.CreateIntrinsic(instruction, {rows->getType()}, {rows});
  words->setConvergent();
  words->addFnAttr(Attribute::WillReturn);
  return words;
}

Sums multiplyOnTensorCores(IRBuilderBase& builder, const TensorProduct& product, const Sums& sums) {
  if (elementOf(product.left) == elementOf(product.right) && !elementOf(product.left)->isFloatTy())
    return multiplyNarrow(builder, product.left,
                          product.isRightTransposed ? product.right : transposed(builder, product.right), sums);
  return product.mayRound && product.isRightTransposed ? multiplyRounded(builder, product, sums)
                                                       : multiplyPieces(builder, product, sums);
}

} // namespace metalloid::cuda
