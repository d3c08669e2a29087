#pragma once

#include "coherence/mirror.hpp"
#include "engine/device.hpp"

namespace metalloid::cuda {

class Memory : public engine::Memory {
public:
  template <class... Arguments>
  explicit Memory(engine::Pool::Block block, Arguments&&... mirrorArguments)
      : block_(std::move(block)), mirror_(std::forward<Arguments>(mirrorArguments)...) {}

  uint64_t address() const override { return block_.address(); }
  std::byte* contents() override { return mirror_.view(); }
  coherence::Mirror& mirror() { return mirror_; }

private:
  engine::Pool::Block block_;
  coherence::Mirror mirror_;
};

} // namespace metalloid::cuda
