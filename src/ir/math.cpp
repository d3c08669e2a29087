#include "ir/math.hpp"

#include "ir/intrinsics.hpp"
#include "support/error.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

asm(".pushsection .rodata\n"
    ".balign 4\n"
    "mathBitcodeBegin: .incbin \"" METALLOID_MATH_BITCODE "\"\n"
    "mathBitcodeEnd:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char mathBitcodeBegin[], mathBitcodeEnd[];

namespace metalloid::ir {
namespace {

bool isMath(const llvm::Function& function) { return function.getName().starts_with(intrinsic::mathPrefix); }
bool isMissing(const llvm::Function& function) { return function.isDeclaration() && isMath(function); }

// Bodies are read only as the linker asks for them.
std::unique_ptr<llvm::Module> openLibrary(const llvm::Module& user) {
  const llvm::MemoryBufferRef buffer({mathBitcodeBegin, size_t(mathBitcodeEnd - mathBitcodeBegin)}, "math");
  auto library = llvm::cantFail(llvm::getLazyBitcodeModule(buffer, user.getContext()));
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  while (!library->named_metadata_empty()) library->eraseNamedMetadata(&*library->named_metadata_begin());
  return library;
}

// Clang's attributes name the target that the library was compiled for.
void makeInternalAndNeutral(llvm::Function& function) {
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
  function.setAttributes({});
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
}

} // namespace

void linkMath(llvm::Module& module) {
  if (llvm::none_of(module, isMissing)) return;
  const bool failed = llvm::Linker::linkModules(module, openLibrary(module), llvm::Linker::LinkOnlyNeeded);
  invariant(!failed, "the math library does not link");
  for (llvm::Function& function : llvm::make_filter_range(module, isMath)) {
    if (function.isDeclaration()) fail("the math function '{}' does not exist", function.getName().str());
    makeInternalAndNeutral(function);
  }
}

} // namespace metalloid::ir
