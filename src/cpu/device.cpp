#include "cpu/device.hpp"

#include "cpu/memory_pool.hpp"
#include "cpu/stream.hpp"
#include "support/processor.hpp"
#include "support/quota.hpp"
#include "support/run_compiler.hpp"

#include <cstring>

namespace metalloid::cpu {
namespace {

class Memory : public engine::Memory {
public:
  explicit Memory(std::byte* borrowed) : host_(borrowed) {}
  explicit Memory(engine::Pool::Block block)
      : host_(reinterpret_cast<std::byte*>(block.address())), block_(std::move(block)) {}

  uint64_t address() const override { return reinterpret_cast<uint64_t>(host_); }
  std::byte* contents() override { return host_; }

private:
  std::byte* host_;
  std::optional<engine::Pool::Block> block_;
};

class Device : public engine::Device {
public:
  explicit Device(CompileHook onCompile) : onCompile_(onCompile) {}

  const engine::Facts& facts() const override { return facts_; }
  engine::CoherenceReport coherence() const override { return {}; }

  std::unique_ptr<engine::Memory> allocate(uint64_t size, const std::byte* bytes) override {
    engine::Pool::Block block = pool_.take(size);
    const bool mayBeDirty = block.isInSlab();
    auto memory = std::make_unique<Memory>(std::move(block));
    if (bytes)
      std::memcpy(memory->contents(), bytes, size);
    else if (mayBeDirty)
      std::memset(memory->contents(), 0, size);
    return memory;
  }

  std::unique_ptr<engine::Memory> wrap(std::span<std::byte> host) override {
    return std::make_unique<Memory>(host.data());
  }

  engine::Scratch allocateScratch() override { return {pool_.take(engine::Scratch::capacity)}; }

  std::unique_ptr<engine::Code> compile(const engine::Kernel& kernel, const ir::Variant& variant) override {
    std::unique_ptr<engine::Code> code;
    runCompiler(fmt::format("kernel '{}'", kernel.prepared().name), [&] {
      onCompile_(kernel, variant);
      code = std::make_unique<Code>(kernel, variant);
    });
    return code;
  }

  std::unique_ptr<engine::Stream> newStream() override { return cpu::newStream(); }

private:
  const CompileHook onCompile_;
  const engine::Facts facts_{.kind = engine::DeviceKind::Cpu,
                             .identifier = "cpu",
                             .name = processorName(),
                             .registryId = 1,
                             .memorySize = usableMemory(),
                             .variantFacts = {.outgrowsCaches = true}};
  MemoryPool pool_{facts_.memorySize};
};

} // namespace

engine::Device& device(CompileHook onCompile) {
  static Device only(onCompile);
  return only;
}

} // namespace metalloid::cpu
