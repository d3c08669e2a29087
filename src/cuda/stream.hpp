#pragma once

#include "coherence/mirror.hpp"
#include "cuda/codegen/ptx.hpp"
#include "cuda/module.hpp"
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

struct Code : engine::Code {
  Code(const ir::Variant& variant, Folding folding, Context& context, const std::string& image);

  const Folding folding;
  Module module;
};

std::unique_ptr<engine::Stream> newStream(Context& context);
std::unique_ptr<engine::Stream> borrowStream(Context& context, Handle handle);

} // namespace metalloid::cuda
