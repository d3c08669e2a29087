#include "cuda/driver.hpp"

#include "coherence/at_exit.hpp"
#include "support/process.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>

namespace metalloid::cuda {
namespace {

constexpr int oldestVersion = 12000;
constexpr Result outOfMemory = 2, unavailable = 46, noDevice = 100;

void* library = nullptr;
constinit Driver loaded;
std::atomic<bool> isExiting = false;
std::atomic<int> threadsInside = 0;

bool isInherited() {
  static const Process opener;
  return !opener.isCurrent();
}

void closeDriver(int /*status*/, void* /*unused*/) {
  if (isInherited()) return;
  if (!isExiting) coherence::fetchBeforeExit();
  isExiting = true;
  // A call that waits for a kernel with no end must not hold up the exit.
  for (int waited = 0; threadsInside > 0 && waited < 2000; ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

// After one of these results, every call in the context fails for as long as the process lives.
struct Loss {
  Result first, last;
  engine::Failure::Kind ofRunningWork;
  const char* cause;
};

const Loss* lossFor(Result result) {
  using enum engine::Failure::Kind;
  static constexpr Loss losses[] = {
      {214, 214, DeviceLost, "an error in the GPU's memory"},
      {220, 220, DeviceLost, "an error on NVLink"},
      {226, 226, DeviceLost, "an error that the GPU contained"},
      {700, 700, PageFault, "a fault on the GPU"},
      {702, 702, Timeout, "a kernel ran past the driver's time limit"},
      {709, 709, DeviceLost, "its context was destroyed"},
      {710, 710, PageFault, "a fault on the GPU"},
      {714, 719, PageFault, "a fault on the GPU"},
      {721, 721, DeviceLost, "a kernel left tensor memory allocated"},
      {810, 810, DeviceLost, "the server of NVIDIA's Multi-Process Service ended this client"},
      {911, 911, DeviceLost, "an error in a device outside CUDA"},
  };
  const auto* found =
      std::ranges::find_if(losses, [&](const Loss& loss) { return result >= loss.first && result <= loss.last; });
  return found == std::end(losses) ? nullptr : found;
}

std::string nameOf(Result result) {
  const char* name = nullptr;
  return loaded.cuGetErrorName.attempt(result, &name) == success && name ? name : fmt::format("error {}", result);
}

std::string messageOf(const Loss& loss, Result result) {
  return fmt::format("the device is lost until the program restarts, after {} ({})", loss.cause, nameOf(result));
}

template <class... Parameters> void bind(const char* symbol, Call<Parameters...>& call) {
  call.function = reinterpret_cast<Result (*)(Parameters...)>(dlsym(library, symbol));
  if (!call.function) fail("the NVIDIA driver is damaged: it has no {}", symbol);
}

#define METALLOID_BIND(name, suffix, ...) bind(#name suffix, loaded.name);

} // namespace

Admission::Admission() : isAdmitted_((++threadsInside, !isExiting && !isInherited())) {}
Admission::~Admission() { --threadsInside; }

void refuseAfterFork() {
  if (isInherited())
    throw engine::Failure(engine::Failure::Kind::DeviceLost,
                          "this process was forked after the NVIDIA driver was opened, and so cannot use a GPU: fork "
                          "earlier, or start a new program");
}

void throwFailure(const char* call, Result result) {
  using enum engine::Failure::Kind;
  refuseAfterFork();
  if (result == Admission::refused) throw engine::Failure(Exiting, "the program is exiting");
  if (result == outOfMemory) throw engine::Failure(OutOfMemory, fmt::format("the GPU is out of memory in {}", call));
  if (const Loss* loss = lossFor(result)) throw engine::Failure(DeviceLost, messageOf(*loss, result));
  if (result == unavailable)
    throw engine::Failure(Other,
                          fmt::format("the GPU is busy: its compute mode gives it to another process, or to none "
                                      "({})",
                                      nameOf(result)));
  throw engine::Failure(Other, fmt::format("the NVIDIA driver failed in {} ({})", call, nameOf(result)));
}

void throwFailureOfWork(const char* call, Result result) {
  if (const Loss* loss = lossFor(result)) throw engine::Failure(loss->ofRunningWork, messageOf(*loss, result));
  throwFailure(call, result);
}

void loadDriver() {
  const char* path = secure_getenv("METALLOID_LIBCUDA");
  library = dlopen(path && *path ? path : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) fail("no NVIDIA driver ({})", dlerror());

  bind("cuDriverGetVersion", loaded.cuDriverGetVersion);
  if (loaded.cuDriverGetVersion.attempt(&loaded.version) != success)
    fail("the NVIDIA driver is damaged: it does not give its version");
  if (loaded.version < oldestVersion)
    fail("the NVIDIA driver is too old: it has CUDA {}.{}, and {}.0 is needed", loaded.version / 1000,
         loaded.version % 1000 / 10, oldestVersion / 1000);
  METALLOID_DRIVER_CALLS(METALLOID_BIND)
  loaded.hasGraphs = dlsym(library, "cuGraphAddDependencies_v2") != nullptr;
  if (loaded.hasGraphs) {
    METALLOID_GRAPH_CALLS(METALLOID_BIND)
  }

  const Result result = loaded.cuInit.attempt(0);
  if (result == noDevice) fail("no NVIDIA card");
  if (result != success) fail("the NVIDIA driver does not start ({})", nameOf(result));
  closeDriverAtExit();
}

void loadVirtualMemoryCalls() { METALLOID_VIRTUAL_MEMORY_CALLS(METALLOID_BIND) }

// This library's calls to atexit have no effect.
void closeDriverAtExit() { on_exit(closeDriver, nullptr); }

const Driver& driver() { return loaded; }

} // namespace metalloid::cuda
