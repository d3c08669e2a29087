#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Metal's constant space is ordinary read-only memory, while PTX's is a small bank that buffers cannot be in. Returns a
// copy of the function, which is deleted, with generic pointers in place of constant ones, and its tables in global
// memory.
llvm::Function& leaveConstantSpace(llvm::Function& function);

} // namespace metalloid::cuda
