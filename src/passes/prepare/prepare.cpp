#include "passes/prepare/prepare.hpp"

#include "ir/type_names.hpp"
#include "passes/analysis/light_analyses.hpp"
#include "passes/lockstep/simplify.hpp"
#include "passes/pipeline.hpp"
#include "passes/prepare/address_tables.hpp"
#include "passes/prepare/bindings.hpp"
#include "passes/prepare/define_behavior.hpp"
#include "passes/prepare/find_strides.hpp"
#include "passes/prepare/find_uses.hpp"
#include "passes/prepare/inline_calls.hpp"
#include "passes/prepare/large_results.hpp"
#include "passes/prepare/order_sums.hpp"
#include "passes/prepare/separate_padding.hpp"
#include "passes/prepare/specialize.hpp"
#include "passes/prepare/split_aggregates.hpp"
#include "passes/primitives.hpp"
#include "passes/textures/expand_textures.hpp"
#include "passes/threadgroup_memory.hpp"
#include "support/error.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

// The front end casts pointers to the thread space where one function serves every space.
void inferAddressSpaces(Function& function) {
  LightAnalyses analyses;
  InferAddressSpacesPass(ir::ThreadSpace).run(function, analyses);
}

void dropUnusedGlobals(Function& function, std::string_view kernelName) {
  for (bool changed = true; changed;) {
    changed = false;
    for (GlobalVariable& global : make_early_inc_range(function.getParent()->globals())) {
      global.removeDeadConstantUsers();
      if (!global.use_empty()) continue;
      global.eraseFromParent();
      changed = true;
    }
  }
  for (GlobalVariable& global : function.getParent()->globals()) {
    if (global.isDeclaration())
      fail("kernel '{}' uses '{}', which is not defined", kernelName, ir::readableName(global.getName()));
    // It lets neighbouring accesses merge, and costs no padding.
    if (function.getDataLayout().getTypeAllocSize(global.getValueType()) % 16 == 0)
      global.setAlignment(std::max(global.getAlign().valueOrOne(), Align(16)));
    global.setComdat(nullptr);
    global.setLinkage(GlobalValue::InternalLinkage);
  }
}

// Only the checker tells one fence from another.
void widenFences(Function& function) {
  replaceCalls(function, Op::Fence, [](IRBuilder<>& builder, CallInst&) {
    return builder.CreateFence(AtomicOrdering::SequentiallyConsistent);
  });
}

} // namespace

PreparedKernel prepare(const ir::Library& library, const ir::KernelInfo& info,
                       std::span<const ir::ConstantValue> constants, Instrument instrument) {
  const auto context = createContext();
  SpecializedKernel specialized = specialize(library, info, constants, *context);
  const size_t declared = specialized.arguments.size();
  Function& function = addTexelArguments(*specialized.entry, specialized.arguments);
  if (!instrument) StripDebugInfo(*specialized.module);
  dumpIr("specialize", *specialized.module);

  METALLOID_PASS(storeAddressTables, function);
  METALLOID_PASS(returnLargeResultsInMemory, function);
  if (instrument) separatePadding(*specialized.module);
  METALLOID_PASS(holdSums, function);
  METALLOID_PASS(inlineCalls, function, info.name);
  METALLOID_PASS(splitAggregates, function);
  METALLOID_PASS(bindProgramScope, function, std::span(specialized.arguments).first(declared), info.name);
  METALLOID_PASS(inferAddressSpaces, function);
  METALLOID_PASS(defineExits, function);
  METALLOID_PASS(orderSums, function);
  METALLOID_PASS(dropUnusedGlobals, function, info.name);
  refuseAddressTables(function, info.name);
  function.setName(preparedFunctionName);
  function.setComdat(nullptr);
  function.setAttributes({});

  PreparedKernel kernel{.name = info.name, .arguments = std::move(specialized.arguments)};
  // A texture in a thread's array shows once the loops over it are unrolled.
  if (!instrument && !knowsItsTextures(function)) METALLOID_PASS(simplify, function, arrayUnrollBudget);
  findUses(function, kernel);
  kernel.strides = findStrides(function);
  if (instrument) {
    kernel.events = instrument(function, kernel, library);
    StripDebugInfo(*specialized.module);
    dumpIr("instrument", *specialized.module);
  }
  METALLOID_PASS(widenFences, function);
  const uint64_t memory = layOutThreadgroupMemory(*specialized.module).size;
  if (memory > ir::maxThreadgroupMemory)
    fail("kernel '{}' declares {} bytes of threadgroup memory, and the limit is {}", info.name, memory,
         ir::maxThreadgroupMemory);
  kernel.threadgroupMemory = memory;
  kernel.maxThreadsPerThreadgroup = info.maxThreadsPerThreadgroup
                                        ? std::min(info.maxThreadsPerThreadgroup, ir::maxThreadsPerThreadgroup)
                                        : ir::maxThreadsPerThreadgroup;
  raw_string_ostream stream(kernel.bitcode);
  WriteBitcodeToFile(*specialized.module, stream);
  return kernel;
}

} // namespace metalloid::passes
