// What tests can ask of the fake NVIDIA driver, beyond the driver's own calls.
//
// Its environment: FAKE_CUDA_VERSION, FAKE_CUDA_INIT (what cuInit returns), FAKE_CUDA_DEVICES, FAKE_CUDA_CAPABILITY,
// FAKE_CUDA_CAPABILITY_MINOR, FAKE_CUDA_VIRTUAL_MEMORY (1 to have it), and the ordinals FAKE_CUDA_BUSY, of a GPU that
// gives no context, and FAKE_CUDA_BROKEN, of one that gives no name.
#pragma once

#include <atomic>
#include <cstdint>

struct FakeGpu {
  std::atomic<uint64_t> bytesToDevice = 0;
  std::atomic<uint64_t> bytesToHost = 0;
  std::atomic<uint64_t> bytesAllocated = 0;
  std::atomic<uint64_t> bytesPinned = 0;
  std::atomic<int> allocations = 0;
  std::atomic<int> assemblies = 0;
  std::atomic<int> lastAssembler = 0; // the ID of its thread
  std::atomic<int> launches = 0;
  std::atomic<int> textureObjects = 0;
  std::atomic<int> graphLaunches = 0, graphChanges = 0;
  std::atomic<bool> faultsAtNextLaunch = false;
  std::atomic<int> fault = 700; // the error that it leaves
  std::atomic<uint64_t> threadsLaunched = 0;

  static constexpr uint64_t memorySize = uint64_t(1) << 30;
};
