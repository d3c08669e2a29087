#include "engine/pipeline.hpp"

#include "engine/device.hpp"

namespace metalloid::engine {

Pipeline::Pipeline(Device& device, const ir::Library& library, const ir::KernelInfo& info,
                   std::span<const ir::ConstantValue> constants, passes::Instrument instrument)
    : device_(device), kernel_(library, info, constants, instrument) {}

const Code& Pipeline::codeFor(const ir::Launch& launch) {
  return codeOf(variants_.choose(launch, device_.facts().variantFacts));
}

void Pipeline::precompile(const ir::Extent& groupSize) {
  for (const ir::Variant& variant : variants_.reserve(groupSize, device_.facts().variantFacts)) codeOf(variant);
}

const Code& Pipeline::codeOf(const ir::Variant& variant) {
  const std::lock_guard lock(mutex_);
  for (const auto& code : compiled_)
    if (code->variant() == variant) return *code;
  compiled_.push_back(device_.compile(kernel_, variant));
  return *compiled_.back();
}

} // namespace metalloid::engine
