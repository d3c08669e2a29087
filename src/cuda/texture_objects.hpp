// CUDA's descriptions of a texture with a sampler, through which a kernel uses the texture units.
#pragma once

#include "ir/texture.hpp"

#include <map>
#include <mutex>

namespace metalloid::cuda {

// An object only describes memory, so it serves every texture that comes to lie there. Safe to share between threads.
class TextureObjects {
public:
  // The context is current.
  uint64_t find(const ir::TextureRecord& texture, uint64_t sampler);

private:
  using Key = std::array<uint64_t, 6>;

  void forgetOldest();

  std::mutex mutex_;
  std::map<Key, uint64_t> recent_, older_;
};

} // namespace metalloid::cuda
