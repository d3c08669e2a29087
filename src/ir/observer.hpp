// How an instrumented kernel calls the host, on an engine that can.
#pragma once

#include <cstddef>
#include <cstdint>

namespace metalloid::ir {

// It is told of each event once for a whole SIMD-group. The masks have a bit for each lane, and some lane is active.
// `lanes` starts with room for the 32 words of the result. The 32 values of each further operand follow, in order.
struct Observer {
  void (*notify)(Observer* self, uint32_t event, uint32_t simdgroup, uint32_t active, uint32_t flagged,
                 std::byte* lanes) = nullptr;
};

} // namespace metalloid::ir
