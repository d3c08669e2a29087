#pragma once

namespace llvm {
class Module;
}

namespace metalloid::ir {

// Defines, with internal linkage, each math function that `module` declares. The bodies are plain scalar IR with
// nothing of any target; their tables are constant globals.
void linkMath(llvm::Module& module);

} // namespace metalloid::ir
