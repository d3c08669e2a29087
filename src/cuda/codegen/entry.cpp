#include "cuda/codegen/entry.hpp"

#include "cuda/codegen/constant_space.hpp"
#include "cuda/codegen/ptx.hpp"
#include "cuda/codegen/registers.hpp"
#include "passes/parameters.hpp"
#include "passes/prepare/inline_calls.hpp"
#include "passes/primitives.hpp"
#include "passes/threadgroup_memory.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

using Builder = IRBuilder<>;

constexpr const char* mostThreadsAttribute = "nvvm.maxntid";

Function& declareEntry(Module& module, StringRef name, size_t parameterSize, unsigned threadsPerBlock) {
  LLVMContext& context = module.getContext();
  auto* type = FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context), false);
  Function& entry = *Function::Create(type, Function::ExternalLinkage, name, module);
  entry.setCallingConv(CallingConv::PTX_Kernel);
  entry.setConvergent();
  entry.setDoesNotThrow();
  entry.addFnAttr(mostThreadsAttribute, std::to_string(threadsPerBlock));
  AttrBuilder parameter(context);
  parameter.addByValAttr(ArrayType::get(Type::getInt8Ty(context), parameterSize)).addAlignmentAttr(16);
  entry.addParamAttrs(0, parameter.addAttribute("nvvm.grid_constant").addAttribute(Attribute::ReadOnly));
  return entry;
}

Value* warpIndex(Builder& builder) {
  return builder.CreateLShr(builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_tid_x, {}), Log2_32(ir::simdWidth));
}

// Repeats the call for each of this worker's threadgroups, and returns their position on x.
Value* loopOverGroups(CallInst& call, Value* groups, Folding folding, bool hasThreadgroupMemory) {
  BasicBlock* before = call.getParent();
  BasicBlock* loop = before->splitBasicBlock(&call, "group");
  BasicBlock* after = loop->splitBasicBlock(call.getNextNode());
  for (BasicBlock* block : {before, loop}) block->getTerminator()->eraseFromParent();

  Builder builder(before);
  const auto inWorkers = [&](Intrinsic::ID blocks) {
    return builder.CreateNUWMul(builder.CreateIntrinsic(blocks, {}), builder.getInt32(folding.workersPerBlock()));
  };
  Value* first = inWorkers(Intrinsic::nvvm_read_ptx_sreg_ctaid_x);
  // Taken from one lane, so that the driver can see that the warp stays together.
  if (folding.warpsPerBlock)
    first = builder.CreateNUWAdd(first,
                                 builder.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                                                         {builder.getInt32(~0U), warpIndex(builder),
                                                          builder.getInt32(0), builder.getInt32(ir::simdWidth - 1)}));
  Value* step = inWorkers(Intrinsic::nvvm_read_ptx_sreg_nctaid_x);
  builder.CreateCondBr(builder.CreateICmpULT(first, groups), loop, after);

  builder.SetInsertPoint(&call);
  PHINode* group = builder.CreatePHI(builder.getInt32Ty(), 2, "group");
  builder.SetInsertPoint(loop);
  // The next threadgroup reuses this one's memory.
  if (folding.warpsPerBlock || !hasThreadgroupMemory)
    builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {builder.getInt32(~0U)});
  else
    builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_all, {builder.getInt32(0)});
  group->addIncoming(first, before);
  group->addIncoming(builder.CreateAdd(group, step), loop);
  Value* hasMore =
      folding.groupsInARow == 1 ? builder.getFalse() : builder.CreateICmpULT(step, builder.CreateSub(groups, group));
  builder.CreateCondBr(hasMore, loop, after);
  return group;
}

void giveEachWarpItsMemory(Function& entry, Folding folding) {
  Builder builder(&entry.getEntryBlock().front());
  for (auto [variable, offset] : layOutThreadgroupMemory(*entry.getParent()).offsets) {
    const uint64_t size =
        alignTo(entry.getDataLayout().getTypeAllocSize(variable->getValueType()), *variable->getAlign());
    Type* one = ArrayType::get(builder.getInt8Ty(), size);
    Type* type = ArrayType::get(one, folding.warpsPerBlock);
    auto* all = new GlobalVariable(*entry.getParent(), type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
                                   "threadgroups", nullptr, GlobalValue::NotThreadLocal, ir::ThreadgroupSpace);
    all->setAlignment(variable->getAlign());
    convertUsersOfConstantsToInstructions({variable});
    variable->replaceAllUsesWith(builder.CreateInBoundsGEP(one, all, warpIndex(builder)));
    variable->eraseFromParent();
  }
}

} // namespace

Value* dynamicSharedMemory(Module& module) {
  Type* bytes = ArrayType::get(Type::getInt8Ty(module.getContext()), 0);
  return module.getOrInsertGlobal("threadgroup_arguments", bytes, [&] {
    auto* memory =
        new GlobalVariable(module, bytes, false, GlobalValue::ExternalLinkage, nullptr, "threadgroup_arguments",
                           nullptr, GlobalValue::NotThreadLocal, ir::ThreadgroupSpace);
    memory->setAlignment(Align(128));
    return memory;
  });
}

void dropNeedlessBound(Function& entry) {
  if (registersOfAThread(entry.getFnAttributeAsParsedInteger(mostThreadsAttribute)) == mostRegisters)
    entry.removeFnAttr(mostThreadsAttribute);
}

std::string entryNameOf(const PreparedKernel& kernel) {
  constexpr size_t longest = 200;
  std::string name = "metal_" + kernel.name.substr(0, longest);
  std::ranges::replace_if(name, [](char letter) { return !isAlnum(letter); }, '_');
  return name;
}

Function& buildEntry(Function& kernel, const PreparedKernel& prepared, const ir::Variant& variant,
                     const LaunchNeeds& needs) {
  const Folding folding = needs.folding;
  Module& module = *kernel.getParent();
  Function& body = leaveConstantSpace(kernel);
  for (GlobalVariable& global : module.globals())
    if (global.getAddressSpace() == ir::ThreadgroupSpace && !global.isDeclaration()) global.setName("threadgroup");
  // To LLVM it would also mean that no other thread touches the memory, even across a barrier.
  for (Argument& parameter : body.args()) parameter.removeAttr(Attribute::NoAlias);
  Function& entry =
      declareEntry(module, entryNameOf(prepared), inlineOffset(prepared, variant, prepared.arguments.size()),
                   folding.threadsPerBlock(variant.mostThreads()));
  if (body.hasFnAttribute(fewestBlocksAttribute)) entry.addFnAttr(body.getFnAttribute(fewestBlocksAttribute));
  Builder builder(BasicBlock::Create(module.getContext(), "entry", &entry));
  const auto address = [&](Builder& at, size_t offset) {
    return at.CreateInBoundsPtrAdd(entry.getArg(0), at.getInt64(offset));
  };
  const auto load = [&](Builder& at, Type* type, size_t offset) { return at.CreateLoad(type, address(at, offset)); };

  SmallVector<Value*> arguments;
  for (auto [index, argument] : enumerate(prepared.arguments)) {
    Value* pointer = nullptr;
    switch (ir::tableOf(argument.kind)) {
    case ir::ArgumentTable::Textures:
    case ir::ArgumentTable::Samplers:
    case ir::ArgumentTable::Buffers:
      pointer = variant.isInline(index) ? address(builder, inlineOffset(prepared, variant, index))
                                        : load(builder, builder.getPtrTy(ir::DeviceSpace), slotOffset(index));
      break;
    case ir::ArgumentTable::ThreadgroupMemory:
      pointer =
          builder.CreatePtrAdd(builder.CreatePtrAdd(dynamicSharedMemory(module), builder.getInt64(needs.stagingSize)),
                               builder.CreateAnd(load(builder, builder.getInt64Ty(), slotOffset(index)), 0xFFF0));
      break;
    }
    arguments.push_back(builder.CreatePointerBitCastOrAddrSpaceCast(pointer, body.getArg(index)->getType()));
  }
  CallInst* call = builder.CreateCall(&body, arguments);
  builder.CreateRetVoid();
  Value* foldedGroup = nullptr;
  if (folding) {
    builder.SetInsertPoint(call);
    foldedGroup = loopOverGroups(*call, load(builder, builder.getInt32Ty(), offsetof(Geometry, groups)), folding,
                                 prepared.hasThreadgroupMemory());
  }
  inlineCall(*call);
  body.eraseFromParent();

  if (folding.warpsPerBlock) giveEachWarpItsMemory(entry, folding);
  replaceCalls(entry, Op::Simdgroup, [](Builder& at, CallInst&) { return warpIndex(at); });
  replaceCalls(entry, Op::Threadgroup, [&](Builder& at, CallInst& op) -> Value* {
    constexpr Intrinsic::ID blockIndex[] = {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                            Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                            Intrinsic::nvvm_read_ptx_sreg_ctaid_z};
    const unsigned axis = constantOperand(op, 0);
    if (axis == 0 && foldedGroup) return foldedGroup;
    return at.CreateNUWAdd(at.CreateIntrinsic(blockIndex[axis], {}),
                           load(at, op.getType(), offsetof(Geometry, firstGroup) + 4 * axis));
  });
  replaceCalls(entry, Op::Geometry,
               [&](Builder& at, CallInst& op) { return load(at, op.getType(), constantOperand(op, 0)); });
  replaceCalls(entry, Op::LogBuffer,
               [&](Builder& at, CallInst& op) { return load(at, op.getType(), offsetof(Geometry, logAddress)); });
  // PTX's own trap would lose the context, and every buffer with it.
  replaceCalls(entry, Op::Trap, [&](Builder& at, CallInst& op) {
    return at.CreateStore(op.getArgOperand(0), load(at, at.getPtrTy(ir::DeviceSpace), offsetof(Geometry, trapAddress)),
                          /*isVolatile=*/true);
  });
  return entry;
}

} // namespace metalloid::cuda
