// Copies over the bus, beside whatever kernels are running.
#pragma once

#include "coherence/link.hpp"
#include "cuda/module.hpp"

#include <memory>
#include <vector>

namespace metalloid::cuda {

// Safe to share between threads. Each call returns when it is done.
class Transfers {
public:
  explicit Transfers(Context& context);
  ~Transfers();

  void zero(Address address, uint64_t size);
  std::unique_ptr<coherence::Link> linkTo(Address address, uint64_t size);

private:
  class Channel;
  class Lease;
  class Link;

  const Module& patcher();

  Context& context_;
  std::mutex mutex_;
  // A thread may fault on a hidden page while it holds a channel, so there is always another for the thread that
  // serves the fault.
  std::vector<std::unique_ptr<Channel>> idle_;
  std::once_flag patcherLoaded_;
  std::optional<Module> patcher_;
};

} // namespace metalloid::cuda
