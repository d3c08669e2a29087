// NVIDIA's driver, opened at run time.
#pragma once

#include "engine/failure.hpp"

#include <cstdint>

namespace metalloid::cuda {

using Result = int;
using Handle = void*; // of a context, stream, event, module, function or link
using Address = uint64_t;

constexpr Result success = 0, notReady = 600;

struct MemoryLocation {
  int kind = 1; // on a device
  int device = 0;
};

struct MemoryProperties {
  int kind = 1; // pinned
  int exportedHandles = 0;
  MemoryLocation location;
  void* forWindows = nullptr;
  uint64_t flags = 0;
};

struct MemoryAccess {
  MemoryLocation location;
  int flags = 0;
};

struct Copy2D {
  enum Side { Host = 1, Device = 2 };

  struct End {
    End(Side where, Address first, size_t stride) : side(where), host(first), device(first), pitch(stride) {}

    size_t x = 0, y = 0;
    Side side;
    Address host, device;
    Handle array = nullptr;
    size_t pitch;
  };

  End from, to;
  size_t width, height;
};

struct PitchedImage {
  enum Channel { Bytes = 1, Shorts = 2 };

  int kind = 3;
  Address first;
  Channel format;
  unsigned channels;
  size_t width, height, pitch;
  int rest[24]{};
};

struct TextureSampling {
  enum Edge { Wrap, Clamp, Mirror, Border };
  static constexpr unsigned normalized = 2;

  Edge edges[3];
  int filter = 1; // linear
  unsigned flags;
  int rest[21]{};
};

struct LaunchAttribute {
  static constexpr int mayOverlap = 6; // programmatic stream serialization

  int kind = 0;
  alignas(8) int value[16]{};
};

struct LaunchConfiguration {
  unsigned blocks[3], threads[3], sharedMemory;
  Handle stream;
  const LaunchAttribute* attributes;
  unsigned attributeCount;
};

struct KernelNode {
  Handle function;
  unsigned blocks[3], threads[3], sharedMemory;
  const void* const* parameters;
  void** extra;
};

struct GraphEdge {
  static GraphEdge programmatic() { return {.fromPort = 1, .kind = 1}; }

  unsigned char fromPort = 0, toPort = 0, kind = 0, reserved[5]{};
};

// Each entry has the call's name, the suffix of its symbol, and its parameters.
#define METALLOID_DRIVER_CALLS(X)                                                                                      \
  X(cuDriverGetVersion, "", int*)                                                                                      \
  X(cuGetErrorName, "", Result, const char**)                                                                          \
  X(cuInit, "", unsigned)                                                                                              \
  X(cuDeviceGetCount, "", int*)                                                                                        \
  X(cuDeviceGet, "", int*, int)                                                                                        \
  X(cuDeviceGetName, "", char*, int, int)                                                                              \
  X(cuDeviceGetAttribute, "", int*, int, int)                                                                          \
  X(cuDeviceTotalMem, "_v2", size_t*, int)                                                                             \
  X(cuDevicePrimaryCtxRetain, "", Handle*, int)                                                                        \
  X(cuCtxGetCurrent, "", Handle*)                                                                                      \
  X(cuCtxSetCurrent, "", Handle)                                                                                       \
  X(cuCtxSynchronize, "")                                                                                              \
  X(cuMemAlloc, "_v2", Address*, size_t)                                                                               \
  X(cuMemFree, "_v2", Address)                                                                                         \
  X(cuMemHostAlloc, "", void**, size_t, unsigned)                                                                      \
  X(cuMemHostRegister, "_v2", void*, size_t, unsigned)                                                                 \
  X(cuMemHostUnregister, "", void*)                                                                                    \
  X(cuMemcpyHtoDAsync, "_v2", Address, const void*, size_t, Handle)                                                    \
  X(cuMemcpyDtoHAsync, "_v2", void*, Address, size_t, Handle)                                                          \
  X(cuMemcpyDtoDAsync, "_v2", Address, Address, size_t, Handle)                                                        \
  X(cuMemcpy2DAsync, "_v2", const Copy2D*, Handle)                                                                     \
  X(cuMemsetD8Async, "", Address, unsigned char, size_t, Handle)                                                       \
  X(cuStreamCreateWithPriority, "", Handle*, unsigned, int)                                                            \
  X(cuStreamDestroy, "_v2", Handle)                                                                                    \
  X(cuStreamSynchronize, "", Handle)                                                                                   \
  X(cuEventCreate, "", Handle*, unsigned)                                                                              \
  X(cuEventDestroy, "_v2", Handle)                                                                                     \
  X(cuEventRecord, "", Handle, Handle)                                                                                 \
  X(cuEventQuery, "", Handle)                                                                                          \
  X(cuEventElapsedTime, "", float*, Handle, Handle)                                                                    \
  X(cuTexObjectCreate, "", uint64_t*, const PitchedImage*, const TextureSampling*, const void*)                        \
  X(cuTexObjectDestroy, "", uint64_t)                                                                                  \
  X(cuLinkCreate, "_v2", unsigned, const int*, void**, Handle*)                                                        \
  X(cuLinkAddData, "_v2", Handle, int, const void*, size_t, const char*, unsigned, const int*, void**)                 \
  X(cuLinkComplete, "", Handle, void**, size_t*)                                                                       \
  X(cuLinkDestroy, "", Handle)                                                                                         \
  X(cuModuleLoadData, "", Handle*, const void*)                                                                        \
  X(cuModuleUnload, "", Handle)                                                                                        \
  X(cuModuleGetFunction, "", Handle*, Handle, const char*)                                                             \
  X(cuFuncSetAttribute, "", Handle, int, int)                                                                          \
  X(cuLaunchKernel, "", Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void**,  \
    void**)

// These are needed only for a GPU that says that it has virtual memory.
#define METALLOID_VIRTUAL_MEMORY_CALLS(X)                                                                              \
  X(cuMemGetAllocationGranularity, "", size_t*, const MemoryProperties*, int)                                          \
  X(cuMemCreate, "", uint64_t*, size_t, const MemoryProperties*, uint64_t)                                             \
  X(cuMemRelease, "", uint64_t)                                                                                        \
  X(cuMemAddressReserve, "", Address*, size_t, size_t, Address, uint64_t)                                              \
  X(cuMemAddressFree, "", Address, size_t)                                                                             \
  X(cuMemMap, "", Address, size_t, size_t, uint64_t, uint64_t)                                                         \
  X(cuMemUnmap, "", Address, size_t)                                                                                   \
  X(cuMemSetAccess, "", Address, size_t, const MemoryAccess*, size_t)

// Without these, which CUDA 12.3 has, grids are launched one by one and do not overlap.
#define METALLOID_GRAPH_CALLS(X)                                                                                       \
  X(cuLaunchKernelEx, "", const LaunchConfiguration*, Handle, const void* const*, void**)                              \
  X(cuGraphCreate, "", Handle*, unsigned)                                                                              \
  X(cuGraphDestroy, "", Handle)                                                                                        \
  X(cuGraphAddKernelNode, "", Handle*, Handle, const Handle*, size_t, const KernelNode*)                               \
  X(cuGraphAddDependencies, "_v2", Handle, const Handle*, const Handle*, const GraphEdge*, size_t)                     \
  X(cuGraphInstantiateWithFlags, "", Handle*, Handle, uint64_t)                                                        \
  X(cuGraphExecKernelNodeSetParams, "", Handle, Handle, const KernelNode*)                                             \
  X(cuGraphExecDestroy, "", Handle)                                                                                    \
  X(cuGraphLaunch, "", Handle, Handle)

// Counts the threads that are inside the driver. Once the program has begun to exit, it admits no more, because the
// driver is about to take itself apart. Nor does it admit any in a forked child.
class Admission {
public:
  Admission();
  Admission(const Admission&) = delete;
  ~Admission();

  explicit operator bool() const { return isAdmitted_; }
  static constexpr Result refused = 4; // CUDA_ERROR_DEINITIALIZED

private:
  bool isAdmitted_;
};

// Throws a Failure in the child of the process that opened the driver.
void refuseAfterFork();

[[noreturn]] void throwFailure(const char* call, Result result);

// For a call that waited for work. If the device is lost, the fault is most likely that work's own.
[[noreturn]] void throwFailureOfWork(const char* call, Result result);

template <class... Parameters> struct Call {
  const char* name;
  Result (*function)(Parameters...) = nullptr;

  Result attempt(Parameters... arguments) const noexcept {
    const Admission admission;
    return admission ? function(arguments...) : Admission::refused;
  }

  void operator()(Parameters... arguments) const {
    if (const Result result = attempt(arguments...); result != success) throwFailure(name, result);
  }
};

struct Driver {
  int version = 0; // as 12040 for CUDA 12.4
  bool hasGraphs = false;
#define METALLOID_DECLARE(name, suffix, ...) Call<__VA_ARGS__> name{#name};
  METALLOID_DRIVER_CALLS(METALLOID_DECLARE)
  METALLOID_VIRTUAL_MEMORY_CALLS(METALLOID_DECLARE)
  METALLOID_GRAPH_CALLS(METALLOID_DECLARE)
#undef METALLOID_DECLARE
};

// For the calls that start the driver, make a context or open a library.
constexpr size_t driversStack = 1 << 20;

// Opens and initialises the driver, once. Throws an Error that says why there is none to use.
void loadDriver();

// Binds those calls. Throws an Error if the driver lacks one.
void loadVirtualMemoryCalls();

// Fetches the shared buffers and ends admission before the exit handlers that have been registered so far run, such as
// the driver's own.
void closeDriverAtExit();

// Valid once loadDriver has returned.
const Driver& driver();

} // namespace metalloid::cuda
