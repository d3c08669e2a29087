#include "cpu/codegen/widen.hpp"

#include "cpu/codegen/carried_vectors.hpp"
#include "cpu/codegen/rows/row_windows.hpp"
#include "cpu/codegen/widener.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// Where the scalars of an aggregate's member start.
unsigned firstScalar(Type* type, ArrayRef<unsigned> path) {
  unsigned first = 0;
  for (const unsigned index : path) {
    for (unsigned before = 0; before < index; ++before)
      first += Widener::scalarsIn(type->getContainedType(type->isStructTy() ? before : 0)).size();
    type = type->getContainedType(type->isStructTy() ? index : 0);
  }
  return first;
}

// Instructions that only rearrange parts, or nothing for any other.
std::optional<Parts> rearrange(Widener& widener, Instruction& instruction) {
  const auto operand = [&](unsigned index) { return widener.partsOf(instruction.getOperand(index)); };
  const auto position = [&](unsigned index) {
    return cast<ConstantInt>(instruction.getOperand(index))->getZExtValue();
  };
  const auto replaced = [&](unsigned first) {
    Parts parts = operand(0);
    if (first < parts.size()) copy(operand(1), parts.begin() + first);
    return parts;
  };
  if (isa<InsertElementInst>(instruction)) return replaced(position(2));
  if (auto* insert = dyn_cast<InsertValueInst>(&instruction))
    return replaced(firstScalar(insert->getType(), insert->getIndices()));
  if (isa<ExtractElementInst>(instruction)) {
    const Parts parts = operand(0);
    return Parts{parts[position(1) % parts.size()]};
  }
  if (auto* extract = dyn_cast<ExtractValueInst>(&instruction))
    return Parts(ArrayRef<Value*>(operand(0))
                     .slice(firstScalar(extract->getOperand(0)->getType(), extract->getIndices()),
                            Widener::scalarsIn(extract->getType()).size()));
  if (isa<BitCastInst>(instruction)) return widener.reinterpret(operand(0), instruction.getType());
  return std::nullopt;
}

Parts widenVarying(Widener& widener, RowWindows& windows, Instruction& instruction) {
  IRBuilder<>& builder = widener.builder;
  if (opOf(&instruction) == Op::Lane)
    return {ConstantDataVector::get(builder.getContext(), to_vector(seq(widener.lanes)))};
  if (auto* phi = dyn_cast<PHINode>(&instruction))
    return Parts(map_to_vector(Widener::scalarsIn(phi->getType()), [&](Type* scalar) -> Value* {
      return builder.CreatePHI(widener.wideType(scalar), phi->getNumIncomingValues(), phi->getName());
    }));
  if (instruction.isAtomic()) return widenAtomic(widener, instruction);
  if (opOf(&instruction) == Op::Region) return widenRegion(widener, cast<CallInst>(instruction));
  if (auto parts = windows.read(instruction)) return *parts;
  if (isa<LoadInst, StoreInst>(instruction)) return widenAccess(widener, instruction);
  if (auto parts = rearrange(widener, instruction)) return *parts;
  return widenArithmetic(widener, instruction);
}

void completePhi(Widener& widener, PHINode& phi) {
  const Parts parts = widener.partsOf(&phi);
  for (auto [incoming, block] : zip_equal(phi.incoming_values(), phi.blocks())) {
    widener.builder.SetInsertPoint(block->getTerminator());
    for (auto [part, value] : zip_equal(parts, widener.partsOf(incoming)))
      cast<PHINode>(part)->addIncoming(value, block);
  }
}

} // namespace

bool isCheap(const BasicBlock& block) {
  constexpr unsigned maxSize = 16;
  return block.size() <= maxSize && none_of(block, [](const Instruction& instruction) {
           return instruction.mayReadOrWriteMemory() || instruction.isIntDivRem();
         });
}

void widen(Function& function, const Target& target, ArrayRef<const Value*> streamed) {
  Widener widener(function, target);
  widener.streamed.insert_range(streamed);
  RowWindows windows(widener);
  CarriedVectors carried(widener);
  // Widening splits blocks, so each instruction's predicate is noted first.
  SmallVector<std::pair<Instruction*, Value*>> work;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    Value* predicate = predicateOf(*block);
    // A uniform predicate is true wherever its block does anything that the mask would stop.
    if (predicate && !widener.uniformity.varies(predicate)) predicate = nullptr;
    for (Instruction& instruction : *block)
      work.emplace_back(&instruction, instruction.hasMetadata(unmaskedTag) ? nullptr : predicate);
  }

  SmallVector<Instruction*> scalars;
  for (auto [instruction, predicate] : work) {
    const Op op = opOf(instruction);
    const bool varies = widener.uniformity.varies(instruction);
    const bool isCollective = passes::isCollective(op) && op != Op::ThreadgroupBarrier;
    if (!varies && !isCollective && op != Op::Predicate) continue;
    scalars.push_back(instruction);
    if (instruction->getType()->isVoidTy() && op != Op::None && op != Op::Region) continue;
    widener.builder.SetInsertPoint(instruction);
    widener.predicate = predicate;
    Parts parts = isCollective ? widenCollective(widener, *cast<CallInst>(instruction))
                               : widenVarying(widener, windows, *instruction);
    if (varies)
      widener.define(instruction, std::move(parts));
    else
      instruction->replaceAllUsesWith(parts[0]);
    if (auto* phi = dyn_cast<PHINode>(instruction)) carried.define(*phi);
  }
  carried.complete();
  for (Instruction* instruction : scalars)
    if (auto* phi = dyn_cast<PHINode>(instruction)) completePhi(widener, *phi);
  if (widener.scatters) function.addFnAttr(scattersAttribute);
  for (Instruction* instruction : scalars) instruction->dropAllReferences();
  for (Instruction* instruction : scalars) instruction->eraseFromParent();
}

} // namespace metalloid::cpu
