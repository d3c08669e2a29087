#pragma once

#include <cstddef>
#include <span>

namespace metalloid::coherence {

// How some of the program's memory is mapped.
struct MappingTraits {
  bool isWritable = true; // all of it
  bool isShared = false;  // any of it
  bool isConstant = true; // all of it is a file, mapped read-only
};

MappingTraits traitsOf(std::span<std::byte> memory);

} // namespace metalloid::coherence
