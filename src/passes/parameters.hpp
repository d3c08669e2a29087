// The block of bytes through which compiled code receives a launch, on every engine.
#pragma once

#include "ir/launch.hpp"
#include "passes/prepare/prepare.hpp"

namespace metalloid::passes {

// The block starts with this. An 8-byte slot for each argument follows, which holds a buffer's address, or the offset
// of threadgroup memory past what the kernel declares. Data that travel inline come last.
struct Geometry {
  ir::Extent threads, groupSize, groups;
  ir::Extent firstGroup; // where a launch is split into several grids, the first threadgroup of this one
  uint64_t logAddress, trapAddress, observerAddress;
  uint64_t waits; // for the grid before it, on an engine that lets grids overlap
};

constexpr size_t maxParameterSize = 4096;
constexpr size_t maxInlineBytes = 3072;

struct ParameterBlock {
  Geometry geometry;
  std::array<std::byte, maxParameterSize - sizeof(Geometry)> rest;
};

constexpr size_t slotOffset(size_t argument) { return sizeof(Geometry) + 8 * argument; }

// Where an argument's inline data start. For the number of arguments, this is the size of the block.
size_t inlineOffset(const PreparedKernel& kernel, const ir::Variant& variant, size_t argument);

// Fills `block`, and returns how many bytes of threadgroup memory the arguments take.
uint32_t packParameters(const PreparedKernel& kernel, const ir::Variant& variant, const ir::Launch& launch,
                        ParameterBlock& block);

} // namespace metalloid::passes
