#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace metalloid::passes {

// Object code or assembly for the entry's module, without the back end's optional passes that `unwanted` names.
std::string emitCode(llvm::Function& entry, llvm::TargetMachine& target, bool assembly,
                     llvm::ArrayRef<llvm::StringRef> unwanted = {});

} // namespace metalloid::passes
