#pragma once

#include "ir/launch.hpp"

#include <optional>

namespace llvm {
class Function;
}

namespace metalloid::cuda {

bool canStage(const ir::Variant& variant, unsigned architecture);

// Where a loop multiplies matrices straight from an unchanging buffer, its SIMD-groups read much the same bytes, in an
// order that suits no cache. So the threadgroup copies those to shared memory, some iterations ahead. Returns how much
// of it that takes, at the start of the dynamic part; or nothing if a load that counted on it could not be served.
std::optional<uint32_t> stageTiles(llvm::Function& function, const ir::Variant& variant, unsigned architecture);

} // namespace metalloid::cuda
