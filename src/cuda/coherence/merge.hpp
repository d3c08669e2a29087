#pragma once

#include <cstddef>
#include <span>

namespace metalloid::coherence {

// Stores each byte of `now` that differs from `twin` into `host`, and then makes the twin equal to `now`. No other byte
// of `host` is stored to, so other threads may be writing those.
void mergeChanges(std::span<const std::byte> now, std::byte* twin, std::byte* host);

} // namespace metalloid::coherence
