#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Computes on bfloat values as floats, and keeps them as 16-bit integers, which the vector units can handle. Once the
// function is scalarised, what is left of the type is pairs of casts that cancel.
void expandBFloat(llvm::Function& function);

} // namespace metalloid::cpu
