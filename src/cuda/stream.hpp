#pragma once

#include "cuda/codegen/ptx.hpp"
#include "cuda/module.hpp"
#include "engine/device.hpp"

namespace metalloid::cuda {

struct Code : engine::Code {
  Code(const ir::Variant& variant, LaunchNeeds needs, Context& context, const std::string& image,
       const std::string& entry);

  const LaunchNeeds needs;
  Module module;
};

std::unique_ptr<engine::Stream> newStream(Context& context);
std::unique_ptr<engine::Stream> borrowStream(Context& context, Handle handle);

} // namespace metalloid::cuda
