#include "cuda/codegen/entry.hpp"

#include "cuda/codegen/constant_space.hpp"
#include "cuda/codegen/ptx.hpp"
#include "passes/inline_calls.hpp"
#include "passes/parameters.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

using Builder = IRBuilder<>;

Function& declareEntry(Module& module, size_t parameterSize, unsigned threadsPerBlock) {
  LLVMContext& context = module.getContext();
  auto* type = FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context), false);
  Function& entry = *Function::Create(type, Function::ExternalLinkage, entryName, module);
  entry.setCallingConv(CallingConv::PTX_Kernel);
  entry.setConvergent();
  entry.setDoesNotThrow();
  entry.addFnAttr("nvvm.maxntid", std::to_string(threadsPerBlock));
  AttrBuilder parameter(context);
  parameter.addByValAttr(ArrayType::get(Type::getInt8Ty(context), parameterSize)).addAlignmentAttr(16);
  entry.addParamAttrs(0, parameter.addAttribute("nvvm.grid_constant").addAttribute(Attribute::ReadOnly));
  return entry;
}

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

} // namespace

Function& buildEntry(Function& kernel, const PreparedKernel& prepared, const ir::Variant& variant) {
  Module& module = *kernel.getParent();
  Function& body = leaveConstantSpace(kernel);
  for (GlobalVariable& global : module.globals())
    if (global.getAddressSpace() == ir::ThreadgroupSpace) {
      global.setName("threadgroup");
      // It lets neighbouring accesses merge.
      global.setAlignment(std::max(global.getAlign().valueOrOne(), Align(16)));
    }
  Function& entry = declareEntry(module, inlineOffset(prepared, variant, prepared.arguments.size()),
                                 alignTo(variant.mostThreads(), ir::simdWidth));
  Builder builder(BasicBlock::Create(module.getContext(), "entry", &entry));
  const auto address = [&](Builder& at, size_t offset) {
    return at.CreateInBoundsPtrAdd(entry.getArg(0), at.getInt64(offset));
  };
  const auto load = [&](Builder& at, Type* type, size_t offset) { return at.CreateLoad(type, address(at, offset)); };

  SmallVector<Value*> arguments;
  for (auto [index, argument] : enumerate(prepared.arguments)) {
    Value* pointer = nullptr;
    if (variant.isInline(index))
      pointer = address(builder, inlineOffset(prepared, variant, index));
    else if (argument.kind != ir::ArgumentKind::Threadgroup)
      pointer = load(builder, builder.getPtrTy(ir::DeviceSpace), slotOffset(index));
    else
      pointer = builder.CreatePtrAdd(dynamicSharedMemory(module),
                                     builder.CreateAnd(load(builder, builder.getInt64Ty(), slotOffset(index)), 0xFFF0));
    arguments.push_back(builder.CreatePointerBitCastOrAddrSpaceCast(pointer, body.getArg(index)->getType()));
  }
  CallInst* call = builder.CreateCall(&body, arguments);
  builder.CreateRetVoid();
  inlineCall(*call);
  body.eraseFromParent();

  replaceCalls(entry, Op::Simdgroup, [](Builder& at, CallInst&) {
    return at.CreateLShr(at.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_tid_x, {}), Log2_32(ir::simdWidth));
  });
  replaceCalls(entry, Op::Threadgroup, [&](Builder& at, CallInst& op) {
    constexpr Intrinsic::ID blockIndex[] = {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                            Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                            Intrinsic::nvvm_read_ptx_sreg_ctaid_z};
    const unsigned axis = constantOperand(op, 0);
    return at.CreateNUWAdd(at.CreateIntrinsic(blockIndex[axis], {}),
                           load(at, op.getType(), offsetof(Geometry, firstGroup) + 4 * axis));
  });
  replaceCalls(entry, Op::Geometry,
               [&](Builder& at, CallInst& op) { return load(at, op.getType(), constantOperand(op, 0)); });
  replaceCalls(entry, Op::LogBuffer,
               [&](Builder& at, CallInst& op) { return load(at, op.getType(), offsetof(Geometry, logAddress)); });
  return entry;
}

} // namespace metalloid::cuda
