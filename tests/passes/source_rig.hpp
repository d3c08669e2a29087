// From MSL to each engine's code, as text.
#pragma once

#include "cuda/codegen/ptx.hpp"
#include "rig.hpp"

namespace metalloid::test {

enum class Isa { Sse2, Avx2, Avx512, Neon };

// What a small launch of whole threadgroups on separate buffers promises.
ir::Variant usualVariant();
ir::Variant largeGridVariant();

// The source has the kernel `k`, and gets the prelude. The result does not depend on the host's processor.
std::string assemblyOf(const std::string& source, Isa isa, const ir::Variant& variant = usualVariant());
cuda::Ptx ptxOf(const std::string& source, const ir::Variant& variant = usualVariant());

size_t countMatches(const std::string& text, const std::string& pattern);

} // namespace metalloid::test
