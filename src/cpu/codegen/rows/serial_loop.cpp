#include "cpu/codegen/rows/serial_loop.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/rows/spread_iterations.hpp"
#include "cpu/codegen/rows/spread_search.hpp"
#include "cpu/codegen/widen.hpp"
#include "cpu/codegen/widen_routine.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/pipeline.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

SmallVector<Type*> typesOf(ArrayRef<Value*> values) {
  return SmallVector<Type*>(map_range(values, [](const Value* value) { return value->getType(); }));
}

// Tells LLVM that the copies of accesses to different objects do not overlap.
void separateObjects(ArrayRef<LoopAccess> accesses, ValueToValueMapTy& copies) {
  LLVMContext& context = accesses.front().instruction->getContext();
  MDBuilder metadata(context);
  MDNode* domain = metadata.createAnonymousAliasScopeDomain();
  const auto objectOf = [](const LoopAccess& access) {
    return access.isInvariant() ? nullptr : soleObject(access.pointer());
  };
  MapVector<const Value*, Metadata*> scopes;
  for (const LoopAccess& access : accesses)
    if (isa<StoreInst>(access.instruction) && !scopes.contains(objectOf(access)))
      scopes[objectOf(access)] = metadata.createAnonymousAliasScope(domain);
  for (const LoopAccess& access : accesses) {
    SmallVector<Metadata*> own, others;
    for (auto [object, scope] : scopes) (object == objectOf(access) ? own : others).push_back(scope);
    auto* copy = cast<Instruction>(copies[access.instruction]);
    copy->setMetadata(LLVMContext::MD_alias_scope, MDNode::get(context, own));
    copy->setMetadata(LLVMContext::MD_noalias, MDNode::get(context, others));
  }
}

// Two registers in a step keep up with memory. One leaves fewer lanes idle where each costs a load.
unsigned laneCountFor(const CountedLoop& counted, const Target& target) {
  int64_t widest = 1;
  for (const LoopAccess& access : counted.accesses) {
    if (!access.start) return target.fewestLanes();
    widest = std::max(widest, std::abs(access.step));
  }
  return std::clamp(bit_floor(unsigned(2 * target.vectorBytes / widest)), target.fewestLanes(), ir::simdWidth);
}

} // namespace

SerialLoop::SerialLoop(const CountedLoop& counted, const Target& target)
    : counted_(&counted), preheader_(counted.loop->getLoopPreheader()), exiting_(counted.loop->getExitingBlock()),
      exit_(counted.loop->getExitBlock()) {
  findInputs();
  if (!isSearch())
    for (const PHINode& phi : exit_->phis()) {
      Value* value = phi.getIncomingValueForBlock(exiting_);
      if (!counted.loop->isLoopInvariant(value)) outputs_.insert(value);
    }
  LLVMContext& context = preheader_->getContext();
  const auto results = isSearch() ? SmallVector<Type*>{Type::getInt32Ty(context)} : typesOf(outputs_.getArrayRef());
  Type* result = results.empty() ? Type::getVoidTy(context) : StructType::get(context, results);
  function_ = Function::Create(FunctionType::get(result, typesOf(inputs_.getArrayRef()), false),
                               Function::InternalLinkage, "serial_loop", preheader_->getModule());
  function_->addFnAttr(regionAttribute);
  function_->addFnAttr(Attribute::AlwaysInline);
  function_->addFnAttr("no-builtins");
  function_->setDoesNotThrow();
  copyLoop();
  // Rotating a loop lets a sum that it keeps in memory move to a register.
  runLlvmPasses(*function_, isSearch() ? "adce,simplifycfg"
                                       : "adce,simplifycfg,early-cse,loop-mssa(loop-rotate,licm),simplifycfg,adce");
  isVectorized_ = vectorize(target);
}

bool SerialLoop::vectorize(const Target& target) {
  setLaneCount(*function_, laneCountFor(*counted_, target));
  if (isSearch()
          ? !spreadSearch(*function_)
          : !counted_->trips || !counted_->hasIndependentAccesses || !spreadIterations(*function_, !counted_->isUneven))
    return false;
  widenRoutine(*function_, target);
  return true;
}

void SerialLoop::findInputs() {
  if (counted_->trips) inputs_.insert(counted_->trips);
  for (auto [access, start] : zip_equal(counted_->accesses, counted_->starts)) {
    if (!start) continue;
    inputs_.insert(start);
    if (Value* base = baseAndOffset(access.pointer()).first) inputs_.insert(base);
  }
  // A variable at program scope may yet be moved to memory that only the kernel knows.
  for (BasicBlock* block : counted_->loop->blocks())
    for (Instruction& instruction : *block)
      for (Value* operand : instruction.operand_values())
        if (!isa<ConstantData, ConstantAggregate, Function, BasicBlock>(operand) &&
            counted_->loop->isLoopInvariant(operand))
          inputs_.insert(operand);
}

// The copy gets a 64-bit counter that its exit and its addresses follow, so that they cannot wrap.
void SerialLoop::copyLoop() {
  const Loop& loop = *counted_->loop;
  LLVMContext& context = function_->getContext();
  ValueToValueMapTy copies;
  for (auto [input, parameter] : zip_equal(inputs_, function_->args()))
    if (!isa<ConstantData>(input)) copies[input] = &parameter;
  const auto copyOf = [&](Value* value) {
    return isa<ConstantData>(value) ? value : static_cast<Value*>(copies[value]);
  };
  BasicBlock* entry = BasicBlock::Create(context, "", function_);
  SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block : loop.blocks())
    copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", function_));
  BasicBlock* end = BasicBlock::Create(context, "", function_);
  copies[preheader_] = entry;
  SmallVector<BasicBlock*> exits;
  loop.getExitBlocks(exits);
  for (BasicBlock* exit : exits) copies[exit] = end;
  remapInstructionsInBlocks(blocks, copies);
  separateObjects(counted_->accesses, copies);

  auto *header = cast<BasicBlock>(copies[loop.getHeader()]), *latch = cast<BasicBlock>(copies[loop.getLoopLatch()]);
  IRBuilder<> builder(entry);
  builder.CreateBr(header);
  builder.SetInsertPoint(header, header->begin());
  PHINode* counter = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.SetInsertPoint(latch->getTerminator());
  counter->addIncoming(builder.getInt64(0), entry);
  counter->addIncoming(builder.CreateAdd(counter, builder.getInt64(1), "", true, true), latch);

  if (counted_->trips) {
    auto* test = cast<BranchInst>(copies[exiting_->getTerminator()]);
    builder.SetInsertPoint(test);
    test->setCondition(builder.CreateICmp(test->getSuccessor(0) == end ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE, counter,
                                          builder.CreateZExt(copyOf(counted_->trips), counter->getType())));
  }
  for (auto [access, start] : zip_equal(counted_->accesses, counted_->starts)) {
    if (!start) continue;
    auto* copy = cast<Instruction>(copies[access.instruction]);
    builder.SetInsertPoint(copy);
    Value* first = copyOf(start);
    if (Value* base = baseAndOffset(access.pointer()).first)
      first = builder.CreatePtrAdd(copyOf(base), builder.CreateSExt(first, counter->getType()));
    addressUse(*copy)->set(builder.CreatePtrAdd(first, builder.CreateMul(counter, builder.getInt64(access.step))));
    if (access.mayReadOn()) copy->setMetadata(unmaskedTag, MDNode::get(context, {}));
  }

  builder.SetInsertPoint(end);
  auto results = map_to_vector(outputs_, copyOf);
  if (isSearch()) results.push_back(builder.CreateTrunc(counter, builder.getInt32Ty()));
  results.empty() ? builder.CreateRetVoid() : builder.CreateAggregateRet(results.data(), results.size());
}

bool SerialLoop::isCallable() const {
  return none_of(concat<Value* const>(inputs_, outputs_), [](const Value* value) {
    return value->getType()->isVectorTy() || value->getType()->isAggregateType();
  });
}

void SerialLoop::installAhead() {
  IRBuilder<> builder(preheader_->getTerminator());
  Value* skipped = builder.CreateExtractValue(builder.CreateCall(function_, inputs_.getArrayRef()), 0);
  for (const Induction& induction : counted_->searchState) {
    // An earlier loop's second form may have given it another start.
    Use& start = induction.phi->getOperandUse(induction.phi->getBasicBlockIndex(preheader_));
    start = Induction{induction.phi, start, induction.step}.at(builder, skipped);
  }
}

void SerialLoop::install(Value* condition) {
  LLVMContext& context = function_->getContext();
  BasicBlock* lockstep = preheader_->splitBasicBlock(preheader_->getTerminator(), "lockstep");
  // The two forms meet before they meet any lanes that went round the loop.
  BasicBlock* both =
      BasicBlock::Create(context, "looped", exit_->getParent(), counted_->loop->getLoopLatch()->getNextNode());
  BasicBlock* left = BasicBlock::Create(context, "left", exit_->getParent(), both);
  BasicBlock* serial = BasicBlock::Create(context, "serial", exit_->getParent(), lockstep);
  preheader_->getTerminator()->eraseFromParent();
  BranchInst::Create(serial, lockstep, condition, preheader_);
  exiting_->getTerminator()->replaceSuccessorWith(exit_, left);
  BranchInst::Create(both, left);
  exit_->replacePhiUsesWith(exiting_, both);

  IRBuilder<> builder(serial);
  Value* results = builder.CreateCall(function_, inputs_.getArrayRef());
  for (auto [index, output] : enumerate(outputs_)) {
    PHINode* merged = PHINode::Create(output->getType(), 2, "", both);
    merged->addIncoming(builder.CreateExtractValue(results, index), serial);
    merged->addIncoming(output, left);
    for (PHINode& phi : exit_->phis())
      if (phi.getIncomingValueForBlock(both) == output) phi.setIncomingValueForBlock(both, merged);
  }
  builder.CreateBr(both);
  BranchInst::Create(exit_, both);
}

} // namespace metalloid::cpu
