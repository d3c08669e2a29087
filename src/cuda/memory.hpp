#pragma once

#include "coherence/mirror.hpp"
#include "engine/device.hpp"

namespace metalloid::cuda {

class Memory : public engine::Memory {
public:
  template <class... Arguments>
  explicit Memory(engine::Pool::Block block, Arguments&&... mirrorArguments)
      : parts_(new Parts{std::move(block), coherence::Mirror(std::forward<Arguments>(mirrorArguments)...)}) {}

  ~Memory() override {
    if (parts_->mirror.retire()) delete parts_;
  }
  Memory(const Memory&) = delete;

  uint64_t address() const override { return parts_->block.address(); }
  std::byte* contents() override { return parts_->mirror.view(); }
  void write(const RowCopy& copy) override {
    if (!mirror().sendRows(copy)) engine::Memory::write(copy);
  }
  void read(const RowCopy& copy) override {
    if (!mirror().fetchRows(copy)) engine::Memory::read(copy);
  }
  bool isConstant() override { return parts_->mirror.isConstant(); }
  coherence::Mirror& mirror() { return parts_->mirror; }

private:
  struct Parts {
    engine::Pool::Block block;
    coherence::Mirror mirror;
  };

  Parts* const parts_;
};

} // namespace metalloid::cuda
