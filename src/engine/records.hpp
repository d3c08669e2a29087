// What the cache holds of a kernel, and the keys that it is held under. Neither leaves out a field.
#pragma once

#include "ir/launch.hpp"
#include "passes/prepare/link.hpp"
#include "passes/prepare/prepare.hpp"

namespace metalloid::engine {

std::string kernelKey(const ir::Library& library, const ir::KernelInfo& info,
                      std::span<const ir::ConstantValue> constants, bool isInstrumented);
std::string functionKey(const ir::Library& library, std::string_view name,
                        std::span<const ir::ConstantValue> constants);
// For what `passes::link` makes of the kernel with this function key.
std::string linkKey(std::string_view functionKey, const passes::Linkage& linkage);
std::string codeKey(std::string_view kernelKey, const ir::Variant& variant, std::string_view target);

std::string serialize(const passes::PreparedKernel& kernel);
passes::PreparedKernel deserialize(const std::string& bytes);

} // namespace metalloid::engine
