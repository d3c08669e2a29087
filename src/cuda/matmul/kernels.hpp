// Our own kernels, which are embedded as PTX.
#pragma once

#include "cuda/module.hpp"
#include "matmul_kernel_list.hpp"

#include <array>
#include <optional>

namespace metalloid::cuda::matmul {

enum class Kernel {
#define METALLOID_NAME(name, path) name,
  METALLOID_MATMUL_KERNELS(METALLOID_NAME)
#undef METALLOID_NAME
      Count
};

struct Grid {
  uint64_t blocks = 1;
  uint32_t blockRows = 1;
  uint32_t threads = 0;
  uint32_t sharedMemory = 0;
};

// Those of one GPU, each loaded when it is first launched. Safe to share between threads.
class Kernels {
public:
  static Kernels& of(Context& context);
  explicit Kernels(Context& context);

  // The context is current.
  template <class Parameter> void launch(Kernel kernel, Handle stream, const Grid& grid, const Parameter& parameter) {
    const void* pointer = &parameter;
    load(kernel).launch(stream, {{uint32_t(grid.blocks), grid.blockRows, 1}, grid.threads, grid.sharedMemory},
                        &pointer);
  }

  const unsigned architecture;
  const unsigned multiprocessors;

private:
  const Module& load(Kernel kernel);

  Context& context_;
  std::mutex mutex_;
  std::array<std::optional<Module>, size_t(Kernel::Count)> modules_;
};

} // namespace metalloid::cuda::matmul
