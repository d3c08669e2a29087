// Large float products on tensor cores. See Split in parameters.hpp.
#pragma once

#include "cuda/matmul/kernels.hpp"
#include "cuda/matmul/parameters.hpp"

namespace metalloid::cuda::matmul {

// Its work goes to one stream, and it keeps its scratch memory for the next product. The context is current.
class Splitter {
public:
  Splitter(Context& context, Kernels& kernels, Handle stream);
  Splitter(const Splitter&) = delete;
  ~Splitter();

  // Whether the GPU can split a product of this type and shape, and gains by it.
  bool suits(const engine::Product& product) const;

  // Starts one product, which does nothing if the GPU finds that the inputs cannot be split, and calls `startPlain`
  // with the address of that verdict. False, with nothing started, if there is no room for the halves.
  bool start(const engine::Product& product, const std::function<void(uint64_t)>& startPlain);

private:
  uint64_t reserve(uint64_t size);
  void dropScratch() noexcept;
  void startProduct(const Split& split);

  Context& context_;
  Kernels& kernels_;
  const Handle stream_;
  const bool isAllowed_;
  std::optional<engine::Pool::Block> scratch_;
  uint64_t scratchSize_ = 0;
};

} // namespace metalloid::cuda::matmul
