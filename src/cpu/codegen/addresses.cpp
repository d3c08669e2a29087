#include "cpu/codegen/addresses.hpp"

#include "passes/analysis/lane_pattern.hpp"
#include "passes/low_bits.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// Points the access at `object` plus `offset`. A small constant is added last, where an instruction can hold it.
void setAddress(Instruction& access, Value* object, Value* offset) {
  using namespace PatternMatch;
  IRBuilder<> builder(&access);
  int64_t constant = 0;
  Value* rest = nullptr;
  for (const APInt* term = nullptr;
       match(offset, m_AddLike(m_Value(rest), m_APInt(term))) && isInt<20>(constant + term->getSExtValue());
       offset = rest)
    constant += term->getSExtValue();
  Value* extended = builder.CreateSExt(offset, builder.getInt64Ty());
  if (auto* extension = dyn_cast<Instruction>(extended))
    extension->setMetadata(exactExtensionTag, MDNode::get(access.getContext(), {}));
  Value* base = constant ? builder.CreatePtrAdd(object, builder.getInt64(constant)) : object;
  addressUse(access)->set(builder.CreatePtrAdd(base, extended));
}

// The size of the pieces in which lanes can take turns: each scalar that is accessed lies within one.
unsigned granuleOf(ArrayRef<Instruction*> accesses) {
  unsigned granule = 1;
  for (Instruction* access : accesses) {
    const uint64_t size = access->getDataLayout().getTypeStoreSize(getLoadStoreType(access)->getScalarType());
    if (!isPowerOf2_64(size) || getLoadStoreAlignment(access) < size) return 0;
    granule = std::max<unsigned>(granule, size);
  }
  return granule;
}

void interleave(Instruction& access, Value* memory, Value* offset, unsigned granule) {
  IRBuilder<> builder(&access);
  Type* type = getLoadStoreType(&access);
  Type* scalar = type->getScalarType();
  const unsigned size = access.getDataLayout().getTypeStoreSize(scalar);
  Value* lane = builder.CreateMul(createOp(builder, Op::Lane, builder.getInt32Ty()), builder.getInt32(granule));
  Value* loaded = PoisonValue::get(type);
  const unsigned count = type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 1;
  for (unsigned index = 0; index < count; ++index) {
    Value* place = nullptr;
    if (size == granule) {
      place = builder.CreateAdd(builder.CreateAdd(builder.CreateMul(offset, builder.getInt32(ir::simdWidth)), lane),
                                builder.getInt32(index * size * ir::simdWidth));
    } else {
      Value* start = builder.CreateAdd(offset, builder.getInt32(index * size));
      Value* row = builder.CreateMul(builder.CreateAnd(start, -granule), builder.getInt32(ir::simdWidth));
      place = builder.CreateAdd(builder.CreateAdd(row, builder.CreateAnd(start, granule - 1)), lane);
    }
    Instruction* piece = nullptr;
    if (isa<StoreInst>(access)) {
      Value* value = access.getOperand(0);
      piece = builder.CreateAlignedStore(type->isVectorTy() ? builder.CreateExtractElement(value, index) : value,
                                         memory, Align(size));
    } else {
      piece = builder.CreateAlignedLoad(scalar, memory, Align(size));
      loaded = type->isVectorTy() ? builder.CreateInsertElement(loaded, piece, index) : piece;
    }
    setAddress(*piece, memory, place);
  }
  if (isa<LoadInst>(access)) access.replaceAllUsesWith(loaded);
}

void moveToFrame(AllocaInst& variable) {
  Function& function = *variable.getFunction();
  const auto accesses = accessesOf(variable);
  const unsigned granule = accesses.empty() ? 0 : granuleOf(accesses);
  const uint64_t size = alignTo(variable.getAllocationSize(function.getDataLayout())->getFixedValue(),
                                std::max<uint64_t>(variable.getAlign().value(), granule));
  Value* memory = addToFrame(*function.getParent(), size * ir::simdWidth, variable.getName());

  if (granule) {
    LowBits offsets(function);
    SmallVector<WeakTrackingVH> places;
    for (Instruction* access : accesses) places.emplace_back(offsets.of(*addressUse(*access)));
    for (auto [access, offset] : zip_equal(accesses, places)) interleave(*access, memory, offset, granule);
    for (Instruction* access : accesses) access->eraseFromParent();
  }
  IRBuilder<> builder(&variable);
  Value* lane = builder.CreateZExt(createOp(builder, Op::Lane, builder.getInt32Ty()), builder.getInt64Ty());
  replaceAndErase(variable, builder.CreatePtrAdd(memory, builder.CreateMul(lane, builder.getInt64(size))));
}

} // namespace

Value* addToFrame(Module& module, uint64_t size, const Twine& name) {
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), size);
  auto* memory = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, PoisonValue::get(type), name);
  memory->setSection(frameSection);
  memory->setAlignment(Align(64));
  return memory;
}

bool pointsToScratch(const Value* pointer) {
  if (pointer->getType()->getPointerAddressSpace() == ir::ThreadgroupSpace) return true;
  const auto objects = objectsOf(pointer);
  return !objects.empty() && all_of(objects, [](const Value* object) {
    const auto* global = dyn_cast<GlobalVariable>(object);
    return global && global->getSection() == frameSection;
  });
}

void rewriteAddresses(Function& function, bool smallBuffers) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : instructions(function))
    if (auto* variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);
  for (AllocaInst* variable : variables) moveToFrame(*variable);

  LowBits offsets(function);
  for (Instruction* access : to_vector(make_pointer_range(instructions(function)))) {
    Use* address = addressUse(*access);
    Value* object = address ? soleObject(*address) : nullptr;
    if (!object || isa<Constant>(*address) || !LowBits::canFollow(*address, object)) continue;
    if (isa<GlobalVariable>(object) || (isa<Argument>(object) && (smallBuffers || pointsToScratch(object))))
      setAddress(*access, object, offsets.of(*address));
  }
}

} // namespace metalloid::cpu
