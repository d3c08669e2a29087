#pragma once

#include "check/sites.hpp"

namespace llvm {
class Instruction;
class LoopInfo;
} // namespace llvm

namespace metalloid::check {

// What a load, a store or an atomic does, from its form and from what becomes of its result. The site has no object,
// place or parts yet.
Site classify(llvm::Instruction& access, const llvm::LoopInfo& loops);

} // namespace metalloid::check
