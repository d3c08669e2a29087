// The numbers inside a kernel's struct, and inside the items of a structured array.
#pragma once

#include "calling/scalar.hpp"

#include <Metal/Metal.hpp>

#include <span>
#include <vector>

namespace metalloid::calling {

// A scalar, or a run of them. Of an array of structs, only the first has its fields listed.
struct Field {
  std::string path; // as ".body.mass"
  size_t offset;
  Scalar scalar;
  size_t count = 1; // of a struct's vectors, only the first scalar counts
};

// `type` may be null.
std::vector<Field> membersOf(const MTL::StructType* type);

// Throws if a field is not where its namesake is, or holds another type than the members in its place.
void requireSameLayout(std::span<const Field> members, std::span<const Field> fields);

} // namespace metalloid::calling
