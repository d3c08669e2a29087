// Runs batches on the thread that finishes them, which spreads each command over the cores.
#pragma once

#include "cpu/codegen/program.hpp"
#include "engine/device.hpp"

namespace metalloid::cpu {

struct Code : engine::Code {
  Code(const engine::Kernel& kernel, const ir::Variant& variant) : engine::Code(variant), program(kernel, variant) {}

  Program program;
};

std::unique_ptr<engine::Stream> newStream();

} // namespace metalloid::cpu
