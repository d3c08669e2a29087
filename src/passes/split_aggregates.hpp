#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

// Leaves only loads and stores of scalars and vectors: those of structs and arrays are split, and memcpy, memmove and
// memset are written out in the widest pieces that their alignment allows.
void splitAggregates(llvm::Function& function);

} // namespace metalloid::passes
