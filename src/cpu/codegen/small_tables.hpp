#pragma once

#include "cpu/codegen/widener.hpp"

namespace metalloid::cpu {

// The wide form of a load from a table of up to 256 bytes, made of shuffles. Null for any other load.
llvm::Value* lookUpInRegisters(Widener& widener, llvm::LoadInst& load);

} // namespace metalloid::cpu
