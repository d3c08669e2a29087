#include "cpu/codegen/isa/isa.hpp"

#include "support/error.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

Value* shuffleBytes(IRBuilderBase& builder, Value* bytes, Value* indices) {
  const auto repeated = [&](Value* vector, int length) {
    const int period = int(cast<FixedVectorType>(vector->getType())->getNumElements());
    return builder.CreateShuffleVector(vector, map_to_vector(seq(length), [&](int place) { return place % period; }));
  };
  return repeated(builder.CreateIntrinsic(Intrinsic::x86_avx2_pshuf_b, {repeated(bytes, 32), repeated(indices, 32)}),
                  int(cast<FixedVectorType>(indices->getType())->getNumElements()));
}

void addAvx2(Target& target) {
  target.vectorBytes = 32;
  target.narrowestMasked = 4;
  target.gathers = true;
  target.shuffleBytes = shuffleBytes;
  // The alternative to a gather instruction is a branch for each lane.
  target.features += ",+fast-gather,-prefer-no-gather,-prefer-256-bit";
}

void addAvx512(Target& target) {
  target.vectorBytes = 64;
  target.vectorRegisters = 32;
  target.narrowestMasked = 1;
  target.hasMaskRegisters = target.scatters = target.comparesUnsigned = true;
  target.estimateReciprocalRoot = [](IRBuilderBase& builder, Value* x) -> Value* {
    return builder.CreateIntrinsic(Intrinsic::x86_avx512_rsqrt14_ps_512, {x, x, builder.getInt16(0xFFFF)});
  };
}

} // namespace

Target x86Target(Processor processor, std::string_view limit) {
  if (!is_contained({"", "sse2", "avx2", "avx512"}, limit))
    fail("METALLOID_CPU_ISA is '{}', and must be sse2, avx2 or avx512", limit);
  auto& features = processor.features;
  const bool hasAvx2 = limit != "sse2" && is_contained(features, "+avx2");
  const bool hasAvx512 =
      hasAvx2 && limit != "avx2" && is_contained(features, "+avx512bw") && is_contained(features, "+avx512vl");
  // Turning a feature off also turns off all that build on it.
  if (!hasAvx512) features.emplace_back("-avx512f");
  if (limit == "sse2") features.emplace_back("-sse3");

  Target target{.triple = "x86_64-pc-linux-gnu", .processor = processor.name, .features = join(features, ",")};
  target.comparesUnsigned = false;
  target.countsBitsOfWords = hasAvx512 && is_contained(features, "+avx512vpopcntdq");
  if (hasAvx2) addAvx2(target);
  if (hasAvx512) addAvx512(target);
  return target;
}

} // namespace metalloid::cpu
