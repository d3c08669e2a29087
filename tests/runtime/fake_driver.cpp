// A stand-in for libcuda. It copies and fills, but of kernels it runs only the runtime's own patching one. Queued work
// is put off until something waits for it, so that a missing wait gives a wrong result.
#include "fake_driver.hpp"

#include <sys/mman.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
extern "C" {
FakeGpu fakeGpu;
}
#pragma GCC visibility pop

namespace {

using Clock = std::chrono::steady_clock;

constexpr int success = 0, invalidValue = 1, outOfMemory = 2, unavailable = 46, invalidContext = 201, notReady = 600,
              illegalAddress = 700, unknown = 999;
constexpr size_t gpuPage = 2 << 20;

struct Stream {
  std::deque<std::function<void()>> queued;

  void runOne() {
    queued.front()();
    queued.pop_front();
  }
  void runAll() {
    while (!queued.empty()) runOne();
  }
};

struct Event {
  Stream* pendingOn = nullptr;
  Clock::time_point time;
};

struct Grid {
  unsigned blocks[3], threads[3], sharedMemory;
};

struct KernelNode {
  void* function;
  Grid grid;
};

using Graph = std::vector<KernelNode>;

// Sizes by address.
class Regions {
public:
  void add(const void* begin, size_t size) { sizes_[static_cast<const char*>(begin)] = size; }

  size_t remove(const void* begin) {
    const auto node = sizes_.extract(static_cast<const char*>(begin));
    return node ? node.mapped() : 0;
  }

  bool hold(const void* begin, size_t size) const {
    const char* first = static_cast<const char*>(begin);
    const auto after = sizes_.upper_bound(first);
    return after != sizes_.begin() && first + size <= std::prev(after)->first + std::prev(after)->second;
  }

private:
  std::map<const char*, size_t> sizes_;
};

// It lasts while it has a handle or a mapping.
struct PhysicalMemory {
  size_t size = 0;
  int references = 1;
};

std::mutex mutex;
auto& mappings = *new std::map<char*, PhysicalMemory*>;
Regions &deviceMemory = *new Regions, &pinnedMemory = *new Regions;
// As the real driver does, it owns what the program has not destroyed by its end.
std::set<void*>& handles = *new std::set<void*>;
int stickyError = success;
thread_local void* currentContext = nullptr;
char contexts[8], patchKernel, otherKernel;

int setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value ? std::stoi(value) : otherwise;
}

template <class Body> int inContext(Body body) {
  const std::lock_guard lock(mutex);
  if (!currentContext) return invalidContext;
  if (stickyError != success) return stickyError;
  const int result = body();
  return stickyError != success ? stickyError : result;
}

template <class T, class Value> int give(T* result, Value value) {
  *result = value;
  return success;
}

template <class T> int create(T** handle) {
  return inContext([&] {
    handles.insert(*handle = new T);
    return success;
  });
}

template <class T> int destroy(T* handle) {
  const std::lock_guard lock(mutex);
  handles.erase(handle);
  delete handle;
  return success;
}

int release(PhysicalMemory* memory) {
  if (--memory->references > 0) return success;
  fakeGpu.bytesAllocated -= memory->size;
  handles.erase(memory);
  delete memory;
  return success;
}

int enqueue(Stream* stream, bool isValid, std::function<void()> work) {
  if (!isValid) return invalidValue;
  stream->queued.push_back(std::move(work));
  return success;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

int cuDriverGetVersion(int* version) { return give(version, setting("FAKE_CUDA_VERSION", 12040)); }
int cuInit(unsigned) { return setting("FAKE_CUDA_INIT", success); }
int cuDeviceGetCount(int* count) { return give(count, setting("FAKE_CUDA_DEVICES", 1)); }
int cuDeviceGet(int* device, int ordinal) { return give(device, ordinal); }
int cuDeviceTotalMem_v2(size_t* size, int) { return give(size, FakeGpu::memorySize); }
int cuDevicePrimaryCtxRetain(void** context, int device) {
  return device == setting("FAKE_CUDA_BUSY", -1) ? unavailable : give(context, &contexts[device]);
}
int cuCtxGetCurrent(void** context) { return give(context, currentContext); }
int cuCtxSetCurrent(void* context) { return give(&currentContext, context); }

int cuGetErrorName(int result, const char** name) {
  return result == illegalAddress ? give(name, "CUDA_ERROR_ILLEGAL_ADDRESS") : invalidValue;
}

int cuDeviceGetName(char* name, int size, int device) {
  if (device == setting("FAKE_CUDA_BROKEN", -1)) return unknown;
  std::strncpy(name, "Fake GPU", size);
  return success;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  const std::map<int, int> known{{16, 132},
                                 {33, device},
                                 {36, 1000000},
                                 {37, 4096},
                                 {75, setting("FAKE_CUDA_CAPABILITY", 9)},
                                 {76, setting("FAKE_CUDA_CAPABILITY_MINOR", 0)},
                                 {102, setting("FAKE_CUDA_VIRTUAL_MEMORY", 0)}};
  return give(value, known.contains(attribute) ? known.at(attribute) : 0);
}

int cuMemAlloc_v2(void** address, size_t size) {
  return inContext([&] {
    if (fakeGpu.bytesAllocated + size > FakeGpu::memorySize) return outOfMemory;
    fakeGpu.bytesAllocated += size;
    ++fakeGpu.allocations;
    if (posix_memalign(address, 512, size) != 0) return outOfMemory;
    deviceMemory.add(std::memset(*address, 0xAB, std::min<size_t>(size, 16 << 20)), size);
    return success;
  });
}

int cuMemFree_v2(void* address) {
  return inContext([&] {
    fakeGpu.bytesAllocated -= deviceMemory.remove(address);
    std::free(address);
    return success;
  });
}

int cuMemGetAllocationGranularity(size_t* size, const void*, int) { return give(size, gpuPage); }

int cuMemCreate(PhysicalMemory** memory, size_t size, const void*, uint64_t) {
  return inContext([&] {
    if (size % gpuPage != 0) return invalidValue;
    if (fakeGpu.bytesAllocated + size > FakeGpu::memorySize) return outOfMemory;
    fakeGpu.bytesAllocated += size;
    handles.insert(*memory = new PhysicalMemory{size});
    return success;
  });
}

int cuMemRelease(PhysicalMemory* memory) {
  return inContext([&] { return release(memory); });
}

int cuMemAddressReserve(void** address, size_t size, size_t, void*, uint64_t) {
  *address = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (*address == MAP_FAILED) return outOfMemory;
  munlock(*address, size);
  return success;
}

int cuMemAddressFree(void* address, size_t size) { return munmap(address, size); }

int cuMemMap(char* address, size_t size, size_t, PhysicalMemory* memory, uint64_t) {
  return inContext([&] {
    if (size != memory->size || !mappings.emplace(address, memory).second) return invalidValue;
    ++memory->references;
    return success;
  });
}

int cuMemUnmap(char* address, size_t size) {
  return inContext([&] {
    const auto mapping = mappings.extract(address);
    deviceMemory.remove(address);
    return mapping && mapping.mapped()->size == size ? release(mapping.mapped()) : invalidValue;
  });
}

int cuMemSetAccess(char* address, size_t size, const int* locationAndFlags, size_t) {
  return inContext([&] {
    for (char* at = address; at < address + size; at += mappings[at]->size)
      if (!mappings.contains(at)) return invalidValue;
    const bool isWritable = locationAndFlags[2] == 3;
    mprotect(address, size, PROT_READ | (isWritable ? PROT_WRITE : 0));
    if (isWritable) deviceMemory.add(std::memset(address, 0xAB, std::min<size_t>(size, 16 << 20)), size);
    return success;
  });
}

int cuMemHostAlloc(void** address, size_t size, unsigned) {
  return inContext([&] {
    pinnedMemory.add(*address = std::malloc(size), size);
    return success;
  });
}

int cuMemHostRegister_v2(void* address, size_t size, unsigned) {
  return inContext([&] {
    pinnedMemory.add(address, size);
    fakeGpu.bytesPinned += size;
    return success;
  });
}

int cuMemHostUnregister(void* address) {
  return inContext([&] {
    fakeGpu.bytesPinned -= pinnedMemory.remove(address);
    return success;
  });
}

int cuMemcpyHtoDAsync_v2(void* to, const char* from, size_t size, Stream* stream) {
  return inContext([&] {
    fakeGpu.bytesToDevice += size;
    const bool isValid = deviceMemory.hold(to, size);
    if (pinnedMemory.hold(from, size)) return enqueue(stream, isValid, [=] { std::memcpy(to, from, size); });
    return enqueue(stream, isValid, [=, copy = std::string(from, size)] { std::memcpy(to, copy.data(), size); });
  });
}

int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t size, Stream* stream) {
  return inContext([&] {
    fakeGpu.bytesToHost += size;
    return enqueue(stream, deviceMemory.hold(from, size), [=] { std::memcpy(to, from, size); });
  });
}

int cuMemcpyDtoDAsync_v2(void* to, const void* from, size_t size, Stream* stream) {
  return inContext([&] {
    const bool isValid = deviceMemory.hold(to, size) && deviceMemory.hold(from, size);
    return enqueue(stream, isValid, [=] { std::memcpy(to, from, size); });
  });
}

struct Copy2DEnd {
  size_t x, y;
  int kind; // 1 for the host
  char *host, *device, *array;
  size_t pitch;

  char* row(size_t index) const { return (kind == 1 ? host : device) + (y + index) * pitch + x; }
};

struct Copy2D {
  Copy2DEnd from, to;
  size_t width, height;
};

int cuMemcpy2DAsync_v2(const Copy2D* given, Stream* stream) {
  return inContext([&, copy = *given] {
    const auto holds = [&](const Copy2DEnd& end) {
      return end.pitch >= copy.width &&
             (end.kind == 1 ? pinnedMemory : deviceMemory).hold(end.row(0), (copy.height - 1) * end.pitch + copy.width);
    };
    if (copy.from.kind == 1) fakeGpu.bytesToDevice += copy.width * copy.height;
    if (copy.to.kind == 1) fakeGpu.bytesToHost += copy.width * copy.height;
    return enqueue(stream, holds(copy.from) && holds(copy.to), [=] {
      for (size_t row = 0; row < copy.height; ++row) std::memcpy(copy.to.row(row), copy.from.row(row), copy.width);
    });
  });
}

int cuMemsetD8Async(void* to, unsigned char value, size_t size, Stream* stream) {
  return inContext([&] { return enqueue(stream, deviceMemory.hold(to, size), [=] { std::memset(to, value, size); }); });
}

int cuCtxSynchronize() {
  return inContext([] { return success; });
}

int cuTexObjectCreate(uint64_t* object, const void*, const void*, const void*) {
  return inContext([&] {
    *object = ++fakeGpu.textureObjects;
    return success;
  });
}

int cuTexObjectDestroy(uint64_t) { return success; }

int cuStreamCreateWithPriority(Stream** stream, unsigned, int) { return create(stream); }

int cuStreamDestroy_v2(Stream* stream) { return destroy(stream); }

int cuStreamSynchronize(Stream* stream) {
  return inContext([&] { return stream->runAll(), success; });
}

int cuEventCreate(Event** event, unsigned) { return create(event); }

int cuEventDestroy_v2(Event* event) { return destroy(event); }

int cuEventRecord(Event* event, Stream* stream) {
  return inContext([&] {
    event->pendingOn = stream;
    return enqueue(stream, true, [=] { *event = {nullptr, Clock::now()}; });
  });
}

int cuEventQuery(Event* event) {
  return inContext([&] { return event->pendingOn ? (event->pendingOn->runOne(), notReady) : success; });
}

int cuEventElapsedTime(float* milliseconds, Event* first, Event* last) {
  return inContext([&] {
    if (first->pendingOn || last->pendingOn) return notReady;
    return give(milliseconds, std::chrono::duration<float, std::milli>(last->time - first->time).count());
  });
}

int cuLinkCreate_v2(unsigned, const int*, void**, std::string** link) { return give(link, new std::string); }

int cuLinkAddData_v2(std::string* link, int, const char* ptx, size_t, const char*, unsigned, const int*, void**) {
  fakeGpu.lastAssembler = gettid();
  return give(link, ptx);
}

int cuLinkComplete(std::string* link, void** image, size_t* size) {
  ++fakeGpu.assemblies;
  *size = link->size();
  return give(image, link->data());
}

int cuLinkDestroy(std::string* link) {
  delete link;
  return success;
}

int cuModuleLoadData(void** module, const char* image) {
  return inContext([&] { return give(module, std::strstr(image, "metalloid_patch") ? &patchKernel : &otherKernel); });
}

int cuModuleUnload(void*) { return success; }
int cuModuleGetFunction(void** function, void* module, const char*) { return give(function, module); }
int cuFuncSetAttribute(void*, int, int) { return success; }

int cuLaunchKernel(void* function, unsigned blocks, unsigned rows, unsigned layers, unsigned threads, unsigned,
                   unsigned, unsigned, Stream* stream, void** parameters, void**) {
  return inContext([&] {
    if (function != &patchKernel) {
      ++fakeGpu.launches;
      fakeGpu.threadsLaunched += uint64_t(blocks) * rows * layers * threads;
      if (!fakeGpu.faultsAtNextLaunch) return success;
      return enqueue(stream, true, [] { stickyError = fakeGpu.fault; });
    }
    char *to = *static_cast<char**>(parameters[0]), *now = *static_cast<char**>(parameters[1]),
         *before = *static_cast<char**>(parameters[2]);
    const size_t size = std::min(*static_cast<size_t*>(parameters[3]), size_t(blocks) * threads);
    fakeGpu.bytesToDevice += size;
    const bool isValid = deviceMemory.hold(to, size) && pinnedMemory.hold(now, size) && pinnedMemory.hold(before, size);
    return enqueue(stream, isValid, [=] {
      for (size_t i = 0; i < size; ++i)
        if (now[i] != before[i]) to[i] = now[i];
    });
  });
}

struct LaunchConfiguration {
  Grid grid;
  Stream* stream;
};

int cuLaunchKernelEx(const LaunchConfiguration* launch, void* function, void** parameters, void**) {
  const auto& [blocks, threads, sharedMemory] = launch->grid;
  return cuLaunchKernel(function, blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2], sharedMemory,
                        launch->stream, parameters, nullptr);
}

int cuGraphCreate(Graph** graph, unsigned) { return create(graph); }
int cuGraphDestroy(Graph* graph) { return destroy(graph); }
int cuGraphExecDestroy(Graph* instance) { return destroy(instance); }

int cuGraphAddKernelNode(size_t* place, Graph* graph, const void*, size_t, const KernelNode* node) {
  graph->push_back(*node);
  return give(place, graph->size() - 1);
}

int cuGraphAddDependencies_v2(Graph*, const size_t* from, const size_t* to, const void*, size_t) {
  return *to == *from + 1 ? success : invalidValue;
}

int cuGraphInstantiateWithFlags(Graph** instance, const Graph* graph, uint64_t) {
  const int result = create(instance);
  if (result == success) **instance = *graph;
  return result;
}

int cuGraphExecKernelNodeSetParams(Graph* instance, size_t place, const KernelNode* node) {
  ++fakeGpu.graphChanges;
  return give(&instance->at(place), *node);
}

int cuGraphLaunch(const Graph* instance, Stream* stream) {
  ++fakeGpu.graphLaunches;
  for (const auto& [function, grid] : *instance) {
    const LaunchConfiguration launch{grid, stream};
    if (const int result = cuLaunchKernelEx(&launch, function, nullptr, nullptr); result != success) return result;
  }
  return success;
}
}
#pragma GCC visibility pop
