// What the peers that are written in CUDA C++ share.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

namespace metalloid::bench::cuda {

inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

using Memory = std::unique_ptr<void, decltype(&cudaFree)>;

inline Memory allocate(size_t bytes) {
  void* address = nullptr;
  require(cudaMalloc(&address, bytes));
  return {address, cudaFree};
}

// Between two events on the default stream.
inline double deviceSeconds(const std::function<void()>& launch) {
  cudaEvent_t start = nullptr, end = nullptr;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&end));
  require(cudaEventRecord(start));
  launch();
  require(cudaEventRecord(end));
  require(cudaEventSynchronize(end));
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start, end));
  require(cudaEventDestroy(start));
  require(cudaEventDestroy(end));
  return milliseconds / 1e3;
}

} // namespace metalloid::bench::cuda
