#include "ir/verify.hpp"

#include "ir/intrinsics.hpp"
#include "ir/references.hpp"
#include "ir/source_loops.hpp"
#include "ir/type_names.hpp"
#include "support/error.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace metalloid::ir {
namespace {

using namespace llvm;

constexpr std::pair<std::string_view, std::string_view> signatures[] = {
    {intrinsic::builtin, "i32 (i32, i32)"},
    {intrinsic::threadgroupBarrier, "void (i32)"},
    {intrinsic::simdgroupBarrier, "void (i32)"},
    {intrinsic::fence, "void (i32, i32)"},
    {intrinsic::ballot, "i32 (i1)"},
    {intrinsic::shuffle, "i32 (i32, i32)"},
    {intrinsic::reduceInt, "i32 (i32, i32, i32)"},
    {intrinsic::reduceFloat, "float (float, i32, i32)"},
    {intrinsic::inclusiveScanInt, "i32 (i32, i32, i32)"},
    {intrinsic::inclusiveScanFloat, "float (float, i32, i32)"},
    {intrinsic::exclusiveScanInt, "i32 (i32, i32, i32)"},
    {intrinsic::exclusiveScanFloat, "float (float, i32, i32)"},
    {intrinsic::matrixMultiply, "<2 x float> (float, float, float, float, float, float, i32)"},
    {intrinsic::fragmentMultiply, "<8 x float> (<8 x float>, <8 x float>, <8 x float>, i32, i32, i32)"},
    {intrinsic::logBuffer, "ptr addrspace(1) ()"},
    {intrinsic::textureQuery, "i32 (ptr addrspace(4), i32, i32, i32)"},
    {intrinsic::textureRead, "<4 x i32> (ptr addrspace(4), i32, i32, <4 x i32>, i32)"},
    {intrinsic::textureWrite, "void (ptr addrspace(4), i32, i32, <4 x i32>, i32, <4 x i32>)"},
    {intrinsic::textureAtomic, "i32 (ptr addrspace(4), i32, i32, <4 x i32>, i32, i32, i32, i32)"},
    {intrinsic::textureSample, "<4 x i32> (ptr addrspace(4), i32, i32, i64, <4 x float>, i32, <4 x i32>, float, "
                               "<4 x float>, <4 x float>, float, i32)"},
    {isConstantDefined, "i1 (ptr addrspace(4))"},
    {refuse, "void (ptr addrspace(4))"},
};

void verifySpace(const llvm::Type* type) {
  if (type->isPtrOrPtrVectorTy() &&
      !is_contained({ThreadSpace, DeviceSpace, ThreadgroupSpace, ConstantSpace}, type->getPointerAddressSpace()))
    fail("uses address space {}, which Metal does not have", type->getPointerAddressSpace());
}

void verifyIntrinsic(const Function& function) {
  const std::string_view name = function.getName();
  if (name.starts_with(intrinsic::mathPrefix)) return;
  const auto* known = find_if(signatures, [&](const auto& entry) { return entry.first == name; });
  if (known == std::end(signatures)) fail("has a reserved name, and is no intrinsic");
  std::string type;
  raw_string_ostream(type) << *function.getFunctionType();
  if (type != known->second) fail("has the type '{}', and must have '{}'", type, known->second);
  if (!function.isDeclaration()) fail("is an intrinsic, and has a body");
}

void verifyInstruction(const Instruction& instruction) {
  verifySpace(instruction.getType());
  if ((instruction.isTerminator() && !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(instruction)) ||
      isa<VAArgInst>(instruction))
    fail("has the instruction '{}'", instruction.getOpcodeName());
  if (const auto* call = dyn_cast<CallInst>(&instruction); call && call->isInlineAsm()) fail("has inline assembly");
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction);
      variable && !isa<ConstantInt>(variable->getArraySize()))
    fail("has a variable whose size is not constant");
}

void verifyDefinition(const Function& function) {
  if (function.isTargetIntrinsic()) fail("belongs to one kind of hardware");
  if (function.isIntrinsic()) return;
  const ArrayRef<llvm::Type*> types = function.getFunctionType()->subtypes();
  for (const llvm::Type* type : types) verifySpace(type);
  if (function.getName().starts_with(entryPrefix)) {
    if (!types[0]->isVoidTy() || !all_of(types.drop_front(), IsaPred<PointerType>))
      fail("is an entry, which must take only pointers and return nothing");
  } else if (function.getName().starts_with(intrinsic::prefix)) {
    return verifyIntrinsic(function);
  }
  if (any_of(types, [](const llvm::Type* type) { return type->isIntOrIntVectorTy(1); }))
    fail("passes a bool as a bit, not as a byte");
  for (const BasicBlock& block : function)
    for (const Instruction& instruction : block) verifyInstruction(instruction);
  if (!areLoopMarksSound(function)) fail("has a source loop that does not end after it begins");
}

} // namespace

std::string findViolation(const Module& module) {
  std::string text;
  if (raw_string_ostream stream(text); verifyModule(module, &stream)) return text.substr(0, 2000);
  if (module.getDataLayoutStr() != dataLayout)
    return fmt::format("the data layout is '{}', and must be '{}'", module.getDataLayoutStr(), dataLayout);
  if (!module.getModuleInlineAsm().empty()) return "the module has inline assembly";
  for (const GlobalValue& global : module.global_values()) try {
      verifySpace(global.getType());
      if (const auto* function = dyn_cast<Function>(&global))
        verifyDefinition(*function);
      else if (isa<GlobalVariable>(global) && global.getAddressSpace() == ThreadSpace)
        fail("is at program scope, and in the thread space");
    } catch (const metalloid::Error& violation) {
      return fmt::format("'{}' {}", readableName(global.getName()), violation.what());
    }
  return {};
}

} // namespace metalloid::ir
