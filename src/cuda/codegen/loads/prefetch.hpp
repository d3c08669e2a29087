#pragma once

#include "ir/launch.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// A long loop is not unrolled, so it has one iteration's loads in flight at most. Where each SIMD-group walks its own
// stretch of a buffer, it asks for the next iteration's bytes to be brought to the L2 cache.
void prefetchStreams(llvm::Function& function, const ir::Variant& variant);

} // namespace metalloid::cuda
