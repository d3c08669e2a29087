#include "passes/prepare/find_uses.hpp"

#include "passes/lockstep/simplify.hpp"
#include "passes/primitives.hpp"
#include "passes/textures/expand_textures.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

bool staysInFirstElement(Instruction& access, const Argument& parameter, uint64_t elementSize) {
  const DataLayout& layout = access.getDataLayout();
  int64_t offset = 0;
  return GetPointerBaseWithConstantOffset(addressUse(access)->get(), offset, layout) == &parameter && offset >= 0 &&
         offset + layout.getTypeStoreSize(accessedType(access)) <= elementSize;
}

void readUses(Function& function, PreparedKernel& kernel) {
  kernel.uses.resize(function.arg_size());
  forEachObjectAccessed(function, [&](Instruction& access, const Value* object) {
    const auto* argument = dyn_cast<Argument>(object);
    if (!argument) return;
    ArgumentUse& use = kernel.uses[argument->getArgNo()];
    use.read |= !isa<StoreInst>(access);
    use.written |= !isa<LoadInst>(access);
    use.passesFirstElement |= !staysInFirstElement(access, *argument, kernel.arguments[argument->getArgNo()].dataSize);
  });
  kernel.followsPointers = !accessesOnlyKnownObjects(function);
  // An address that was loaded may have come from any argument.
  if (!kernel.followsPointers) return;
  for (auto [parameter, argument, use] : zip_equal(function.args(), kernel.arguments, kernel.uses)) {
    if (parameter.use_empty()) continue;
    use = {true,
           use.written || argument.kind == ir::ArgumentKind::DeviceBuffer ||
               argument.kind == ir::ArgumentKind::Threadgroup,
           true};
    if (argument.kind == ir::ArgumentKind::Texture)
      kernel.uses[texelsOf(kernel, parameter.getArgNo())] = {true, !argument.isReadOnly, true};
  }
}

bool hidesAddressesInArrays(Function& function) {
  return !accessesOnlyKnownObjects(function) && any_of(instructions(function), IsaPred<AllocaInst>);
}

} // namespace

bool accessesOnlyKnownObjects(Function& function) {
  bool areKnown = true;
  forEachObjectAccessed(function, [&](const Instruction&, const Value* object) {
    areKnown &= isa<Argument, AllocaInst, GlobalVariable>(object) || opOf(object) == Op::LogBuffer;
  });
  return areKnown;
}

void findUses(Function& function, PreparedKernel& kernel) {
  kernel.logs = !callsOf(function, Op::LogBuffer).empty();
  kernel.traps = !callsOf(function, Op::Trap).empty();
  if (callsOf(function, Op::Texture).empty() && !hidesAddressesInArrays(function)) return readUses(function, kernel);
  ValueToValueMapTy values;
  Function* copy = CloneFunction(&function, values);
  expandTextures(*copy, kernel, {});
  // The addresses may only be passing through a thread's array, which is gone once its loops are unrolled.
  if (hidesAddressesInArrays(*copy)) simplify(*copy, arrayUnrollBudget);
  readUses(*copy, kernel);
  copy->eraseFromParent();
}

} // namespace metalloid::passes
