#pragma once

namespace llvm {
class Function;
}

namespace metalloid::check {

// For a swizzle, Clang loads the whole vector, and so seems to read components that another thread may be writing. This
// leaves loads of just those that are used.
void narrowLoads(llvm::Function& function);

} // namespace metalloid::check
