// cuBLAS, opened by the first product that can use it.
#pragma once

#include "cuda/context.hpp"
#include "engine/product.hpp"

namespace metalloid::cuda::matmul {

// Its work goes to one stream. The context is current in every call.
class Cublas {
public:
  explicit Cublas(Handle stream);
  Cublas(const Cublas&) = delete;
  ~Cublas();

  // False, with nothing done, if there is no cuBLAS or it does not take the product.
  bool multiply(const engine::Product& product) const;

private:
  Handle handle_ = nullptr;
  const Call<Handle>& destroy_;
};

} // namespace metalloid::cuda::matmul
