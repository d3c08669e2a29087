#include "cpu/codegen/rows/serial_loop.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/saturate.hpp"
#include "passes/pipeline.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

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

void expandConversions(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, call->getIntrinsicID())) continue;
    IRBuilder<> builder(&instruction);
    replaceAndErase(instruction, convertSaturating(builder, call->getArgOperand(0), call->getType(),
                                                   call->getIntrinsicID() == Intrinsic::fptosi_sat));
  }
}

// Two vectors in an iteration keep up with memory, and leave less for the remainder than LLVM's four.
MDNode* vectorizerHints(LLVMContext& context) {
  MDBuilder metadata(context);
  MDNode* interleaving =
      MDNode::get(context, {metadata.createString("llvm.loop.interleave.count"),
                            metadata.createConstant(ConstantInt::get(Type::getInt32Ty(context), 2))});
  return makePostTransformationMetadata(context, nullptr, {}, {interleaving});
}

} // namespace

SerialLoop::SerialLoop(const CountedLoop& counted, TargetMachine& machine)
    : counted_(&counted), preheader_(counted.loop->getLoopPreheader()), exiting_(counted.loop->getExitingBlock()),
      exit_(counted.loop->getExitBlock()) {
  findInputs();
  for (const PHINode& phi : exit_->phis()) {
    Value* value = phi.getIncomingValueForBlock(exiting_);
    if (!counted.loop->isLoopInvariant(value)) outputs_.insert(value);
  }
  LLVMContext& context = exit_->getContext();
  Type* result =
      outputs_.empty() ? Type::getVoidTy(context) : StructType::get(context, typesOf(outputs_.getArrayRef()));
  function_ = Function::Create(FunctionType::get(result, typesOf(inputs_.getArrayRef()), false),
                               Function::InternalLinkage, "serial_loop", exit_->getModule());
  function_->addFnAttr(regionAttribute);
  function_->addFnAttr("no-builtins");
  function_->setDoesNotThrow();
  copyLoop();
  expandConversions(*function_);
  runLlvmPasses(*function_,
                "adce,simplifycfg,early-cse,combine,loop-mssa(loop-rotate,licm),simplifycfg,loop-vectorize,"
                "slp-vectorizer,combine,simplifycfg",
                &machine);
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

// The copy gets a 64-bit counter that its exit and its addresses follow, so that LLVM need not fear that they wrap.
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
  copies[exit_] = end;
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
  latch->getTerminator()->setMetadata(LLVMContext::MD_loop, vectorizerHints(context));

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
    addressUse(*copy)->set(
        builder.CreateInBoundsPtrAdd(first, builder.CreateNSWMul(counter, builder.getInt64(access.step))));
  }

  builder.SetInsertPoint(end);
  const auto results = map_to_vector(outputs_, copyOf);
  results.empty() ? builder.CreateRetVoid() : builder.CreateAggregateRet(results.data(), results.size());
}

bool SerialLoop::isCallable() const {
  return none_of(concat<Value* const>(inputs_, outputs_), [](const Value* value) {
    return value->getType()->isVectorTy() || value->getType()->isAggregateType();
  });
}

bool SerialLoop::isVectorized() const {
  return any_of(instructions(*function_), [](const Instruction& instruction) {
    const Type* type = isa<StoreInst>(instruction) ? accessedType(instruction) : instruction.getType();
    return type->isVectorTy() && isa<BinaryOperator, CallInst, StoreInst>(instruction);
  });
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
