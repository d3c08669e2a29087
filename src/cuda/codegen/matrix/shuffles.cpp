#include "cuda/codegen/matrix/shuffles.hpp"

#include "cuda/codegen/matrix/tensor_cores.hpp"
#include "passes/lockstep/expand_simd.hpp"
#include "passes/primitives.hpp"

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

using enum ir::MatrixOperand;

// The products of a tile share their factors, and so the shuffles of those.
using Shuffles = DenseMap<std::tuple<Value*, ir::MatrixOperand, unsigned>, Value*>;

void multiply(CallInst& product, Shuffles& shuffles) {
  IRBuilder<> builder(&product);
  Value* lane = createOp(builder, Op::Lane, builder.getInt32Ty());
  const auto element = [&](ir::MatrixOperand matrix, unsigned which, unsigned step) {
    Value* own = product.getArgOperand(matrix + which);
    Value*& known = shuffles[{own, matrix, step}];
    if (known) return known;
    Value* kept = builder.CreateAnd(lane, matrix == LeftFactor ? ir::matrixLane(7, 0) : ir::matrixLane(0, 7));
    return known = createShuffle(
               builder, own,
               builder.CreateOr(kept, matrix == LeftFactor ? ir::matrixLane(0, step) : ir::matrixLane(step, 0)));
  };
  std::array<Value*, 2> sums{product.getArgOperand(Addend), product.getArgOperand(Addend + 1)};
  for (unsigned step = 0; step < 8; ++step)
    for (auto [which, sum] : enumerate(sums))
      sum = builder.CreateIntrinsic(builder.getFloatTy(), Intrinsic::fma,
                                    {element(LeftFactor, step % 2, step), element(RightFactor, which, step), sum});
  replaceAndErase(product, createPair(builder, sums[0], sums[1]));
}

} // namespace

void multiplyWithShuffles(Function& function) {
  for (BasicBlock& block : function) {
    Shuffles shuffles;
    for (Instruction& instruction : make_early_inc_range(block))
      if (opOf(&instruction) == Op::MatrixMultiply) multiply(cast<CallInst>(instruction), shuffles);
  }
}

} // namespace metalloid::cuda
