#include "cuda/driver.hpp"

#include "support/process.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <thread>

namespace metalloid::cuda {
namespace {

constexpr int oldestVersion = 12000;
constexpr Result outOfMemory = 2, noDevice = 100;

constinit Driver loaded;
std::atomic<bool> isExiting = false;
std::atomic<int> threadsInside = 0;

bool isInherited() {
  static const Process opener;
  return !opener.isCurrent();
}

void closeDriver(int /*status*/, void* /*unused*/) {
  if (isInherited()) return;
  isExiting = true;
  // A call that waits for a kernel with no end must not hold up the exit.
  for (int waited = 0; threadsInside > 0 && waited < 2000; ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

// After one of these, every call in the context fails for as long as the process lives.
bool endsContext(Result result) {
  constexpr Result uncorrectableMemory = 214, illegalAddress = 700, timeout = 702, contextDestroyed = 709,
                   assertion = 710, stackError = 714, launchFailed = 719;
  return result == uncorrectableMemory || result == illegalAddress || result == timeout || result == contextDestroyed ||
         result == assertion || (result >= stackError && result <= launchFailed);
}

std::string nameOf(Result result) {
  const char* name = nullptr;
  return loaded.cuGetErrorName.attempt(result, &name) == success && name ? name : fmt::format("error {}", result);
}

template <class... Parameters> void bind(void* library, const char* symbol, Call<Parameters...>& call) {
  call.function = reinterpret_cast<Result (*)(Parameters...)>(dlsym(library, symbol));
  if (!call.function) fail("the NVIDIA driver is damaged: it has no {}", symbol);
}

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
  if (endsContext(result))
    throw engine::Failure(DeviceLost, fmt::format("the device is lost until the program restarts, after a fault on the "
                                                  "GPU ({})",
                                                  nameOf(result)));
  throw engine::Failure(Other, fmt::format("the NVIDIA driver failed in {} ({})", call, nameOf(result)));
}

void loadDriver() {
  const char* path = secure_getenv("METALLOID_LIBCUDA");
  void* library = dlopen(path && *path ? path : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) fail("no NVIDIA driver ({})", dlerror());

  bind(library, "cuDriverGetVersion", loaded.cuDriverGetVersion);
  if (loaded.cuDriverGetVersion.attempt(&loaded.version) != success)
    fail("the NVIDIA driver is damaged: it does not give its version");
  if (loaded.version < oldestVersion)
    fail("the NVIDIA driver is too old: it has CUDA {}.{}, and {}.0 is needed", loaded.version / 1000,
         loaded.version % 1000 / 10, oldestVersion / 1000);
#define METALLOID_BIND(name, suffix, ...) bind(library, #name suffix, loaded.name);
  METALLOID_DRIVER_CALLS(METALLOID_BIND)
#undef METALLOID_BIND

  const Result result = loaded.cuInit.attempt(0);
  if (result == noDevice) fail("no NVIDIA card");
  if (result != success) fail("the NVIDIA driver does not start ({})", nameOf(result));
  closeDriverAtExit();
}

// This library's calls to atexit have no effect.
void closeDriverAtExit() { on_exit(closeDriver, nullptr); }

const Driver& driver() { return loaded; }

} // namespace metalloid::cuda
