#include "passes/primitives.hpp"

#include "support/error.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

struct Spelling {
  Op op;
  std::string_view name;
  bool isFloat = false;
};

constexpr Spelling spellings[] = {
    {Op::Lane, "__metalloid_lane"},
    {Op::Predicate, "__metalloid_predicate"},
    {Op::Any, "__metalloid_any"},
    {Op::Simdgroup, "__metalloid_simdgroup"},
    {Op::Threadgroup, "__metalloid_threadgroup"},
    {Op::Geometry, "__metalloid_geometry"},
    {Op::LaneFence, "__metalloid_lane_fence"},
    {Op::Yield, "__metalloid_yield"},
    {Op::Never, "__metalloid_never"},
    {Op::Trap, "__metalloid_trap"},
    {Op::MayHold, "__metalloid_may_hold"},
    {Op::Observe, "__metalloid_observe"},
    {Op::Builtin, ir::intrinsic::builtin},
    {Op::ThreadgroupBarrier, ir::intrinsic::threadgroupBarrier},
    {Op::SimdgroupBarrier, ir::intrinsic::simdgroupBarrier},
    {Op::Fence, ir::intrinsic::fence},
    {Op::Ballot, ir::intrinsic::ballot},
    {Op::Shuffle, ir::intrinsic::shuffle},
    {Op::Reduce, ir::intrinsic::reduceInt},
    {Op::Reduce, ir::intrinsic::reduceFloat, true},
    {Op::InclusiveScan, ir::intrinsic::inclusiveScanInt},
    {Op::InclusiveScan, ir::intrinsic::inclusiveScanFloat, true},
    {Op::ExclusiveScan, ir::intrinsic::exclusiveScanInt},
    {Op::ExclusiveScan, ir::intrinsic::exclusiveScanFloat, true},
    {Op::MatrixMultiply, ir::intrinsic::matrixMultiply},
    {Op::FragmentMultiply, ir::intrinsic::fragmentMultiply},
    {Op::LogBuffer, ir::intrinsic::logBuffer},
};

constexpr std::string_view texturePrefix = "__metalloid_texture_";

} // namespace

Op opOf(const Function& function) {
  if (function.isIntrinsic()) return Op::None;
  const std::string_view name = function.getName();
  for (const Spelling& spelling : spellings)
    if (name == spelling.name) return spelling.op;
  if (name.starts_with(ir::intrinsic::mathPrefix)) return Op::Math;
  if (name.starts_with(texturePrefix)) return Op::Texture;
  return function.hasFnAttribute(regionAttribute) ? Op::Region : Op::None;
}

Op opOf(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  if (!call) return Op::None;
  if (call->isInlineAsm() || call->getIntrinsicID()) return call->isConvergent() ? Op::Native : Op::None;
  return call->getCalledFunction() ? opOf(*call->getCalledFunction()) : Op::None;
}

bool isCollective(Op op) {
  return is_contained({Op::ThreadgroupBarrier, Op::SimdgroupBarrier, Op::Ballot, Op::Shuffle, Op::Reduce,
                       Op::InclusiveScan, Op::ExclusiveScan, Op::MatrixMultiply, Op::FragmentMultiply, Op::Any,
                       Op::LaneFence, Op::MayHold, Op::Observe, Op::Native},
                      op);
}

void describeOp(Function& declaration) {
  const Op op = opOf(declaration);
  declaration.setAttributes({});
  declaration.setDoesNotThrow();
  declaration.setWillReturn();
  if (isCollective(op)) declaration.setConvergent();
  if (is_contained(
          {Op::ThreadgroupBarrier, Op::SimdgroupBarrier, Op::Fence, Op::LaneFence, Op::Yield, Op::Observe, Op::Texture},
          op))
    return;
  if (isCollective(op) || is_contained({Op::Predicate, Op::Never, Op::Trap}, op))
    return declaration.setOnlyAccessesInaccessibleMemory();
  declaration.setDoesNotAccessMemory();
  if (op != Op::Math) declaration.setSpeculatable();
}

CallInst* createOp(IRBuilderBase& builder, Op op, Type* result, ArrayRef<Value*> operands) {
  const auto* spelling =
      find_if(spellings, [&](const Spelling& entry) { return entry.op == op && entry.isFloat == result->isFloatTy(); });
  invariant(spelling != std::end(spellings), "an op has no name");
  Module& module = *builder.GetInsertBlock()->getModule();
  Function* declaration = module.getFunction(spelling->name);
  if (!declaration) {
    const auto types = to_vector(map_range(operands, [](Value* operand) { return operand->getType(); }));
    FunctionType* type = op == Op::Observe ? FunctionType::get(result, true) : FunctionType::get(result, types, false);
    declaration = Function::Create(type, Function::ExternalLinkage, StringRef(spelling->name), module);
    describeOp(*declaration);
  }
  return builder.CreateCall(declaration, operands);
}

SmallVector<CallInst*> callsOf(Function& function, Op op) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (opOf(&instruction) == op) calls.push_back(cast<CallInst>(&instruction));
  return calls;
}

void replaceAndErase(Instruction& instruction, Value* with) {
  instruction.replaceAllUsesWith(with);
  instruction.eraseFromParent();
}

void replaceCalls(Function& function, Op op, function_ref<Value*(IRBuilder<>&, CallInst&)> replacement) {
  for (CallInst* call : callsOf(function, op)) {
    IRBuilder<> builder(call);
    Value* result = replacement(builder, *call);
    if (!call->getType()->isVoidTy()) call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

void createTrap(IRBuilderBase& builder, ir::TrapCause cause) {
  createOp(builder, Op::Trap, builder.getVoidTy(), builder.getInt32(uint32_t(cause)));
}

uint32_t constantOperand(const CallInst& call, unsigned index) {
  const auto* constant = dyn_cast<ConstantInt>(call.getArgOperand(index));
  invariant(constant != nullptr, "an intrinsic's operand is not constant");
  return constant->getZExtValue();
}

Value* predicateOf(const BasicBlock& block) {
  for (const Instruction& instruction : block)
    if (opOf(&instruction) == Op::Predicate) return instruction.getOperand(0);
  return nullptr;
}

Type* accessedType(const Instruction& instruction) {
  if (isa<LoadInst, AtomicRMWInst>(instruction)) return instruction.getType();
  if (isa<StoreInst>(instruction)) return instruction.getOperand(0)->getType();
  return isa<AtomicCmpXchgInst>(instruction) ? instruction.getOperand(1)->getType() : nullptr;
}

Use* addressUse(Instruction& instruction) {
  return accessedType(instruction) ? &instruction.getOperandUse(isa<StoreInst>(instruction) ? 1 : 0) : nullptr;
}

void forEachObjectAccessed(Function& function, function_ref<void(Instruction&, const Value*)> visit) {
  for (Instruction& instruction : instructions(function))
    if (Use* address = addressUse(instruction))
      for (const Value* object : objectsOf(*address)) visit(instruction, object);
}

std::optional<FixedPlace> fixedPlaceOf(const LoadInst& load) {
  if (!load.isSimple() || !load.getType()->isIntOrIntVectorTy() || load.getType()->getScalarSizeInBits() < 8 ||
      load.getPointerAddressSpace() != ir::ConstantSpace)
    return std::nullopt;
  int64_t offset = 0;
  const auto* argument =
      dyn_cast<Argument>(GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, load.getDataLayout()));
  if (!argument || !isUInt<31>(offset)) return std::nullopt;
  return FixedPlace{argument->getArgNo(), uint32_t(offset)};
}

void markInvariant(LoadInst& load) {
  load.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load.getContext(), {}));
}

bool watchesMemory(const Instruction& instruction) {
  return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty();
}

bool hasFence(const Function& function) { return any_of(instructions(function), IsaPred<FenceInst>); }

unsigned weightOf(const Instruction& instruction) {
  const Op op = opOf(&instruction);
  if (op == Op::Math || op == Op::Texture || op == Op::MatrixMultiply) return 20;
  if (op == Op::FragmentMultiply) return 60;
  return !isa<PHINode, BranchInst, CastInst, GetElementPtrInst>(instruction);
}

SmallVector<const Value*, 2> objectsOf(const Value* pointer) {
  SmallVector<const Value*, 2> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  erase_if(objects, IsaPred<UndefValue, ConstantPointerNull>);
  return objects;
}

Value* soleObject(Value* pointer) {
  const auto objects = objectsOf(pointer);
  return objects.size() == 1 ? const_cast<Value*>(objects[0]) : nullptr;
}

bool pointsToThreadMemory(const Value* pointer) {
  return pointer->getType()->getPointerAddressSpace() == ir::ThreadSpace &&
         all_of(objectsOf(pointer), IsaPred<AllocaInst>);
}

SmallVector<Instruction*> accessesOf(AllocaInst& variable) {
  SmallVector<Instruction*> accesses;
  SmallSetVector<Value*, 16> pointers;
  pointers.insert(&variable);
  for (size_t index = 0; index < pointers.size(); ++index)
    for (Use& use : pointers[index]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<LoadInst, StoreInst>(user) && addressUse(*user) == &use)
        accesses.push_back(user);
      else if (isa<GetElementPtrInst, PHINode, SelectInst>(user) && objectsOf(user).size() == 1)
        pointers.insert(user);
      else if (!isa<ICmpInst>(user))
        return {};
    }
  return accesses;
}

} // namespace metalloid::passes
