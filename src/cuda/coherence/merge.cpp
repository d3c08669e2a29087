#include "coherence/merge.hpp"

#include <algorithm>
#include <cstring>

namespace metalloid::coherence {
namespace {

[[gnu::always_inline]] inline void storeEach(const std::byte* __restrict now, const std::byte* __restrict twin,
                                             std::byte* __restrict host, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (now[i] != twin[i]) host[i] = now[i];
}

#ifdef __x86_64__
// The same loop, which the compiler vectorises with masked stores.
[[gnu::target("avx512bw")]] void storeMasked(const std::byte* now, const std::byte* twin, std::byte* host,
                                             size_t size) {
  storeEach(now, twin, host, size);
}
#endif

void storeDifferences(const std::byte* now, const std::byte* twin, std::byte* host, size_t size) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw")) return storeMasked(now, twin, host, size);
#endif
  storeEach(now, twin, host, size);
}

} // namespace

void mergeChanges(std::span<const std::byte> now, std::byte* twin, std::byte* host) {
  constexpr size_t step = 1024;
  for (size_t at = 0; at < now.size(); at += step) {
    const size_t size = std::min(step, now.size() - at);
    if (std::memcmp(&now[at], twin + at, size) == 0) continue;
    storeDifferences(&now[at], twin + at, host + at, size);
    std::memcpy(twin + at, &now[at], size);
  }
}

} // namespace metalloid::coherence
