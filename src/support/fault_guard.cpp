#include "support/fault_guard.hpp"

#include "support/zero_loads.hpp"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <csignal>
#include <mutex>
#include <ucontext.h>
#include <utility>

namespace metalloid {
namespace {

#ifdef __aarch64__
constexpr std::array signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP}; // A trap is a breakpoint there.
#else
constexpr std::array signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE};
#endif

struct Guard {
  sigjmp_buf escape;
  volatile int signal;
  volatile uint64_t address;
  const ReadTolerance* tolerance;
  ZeroLoads loads;
};

thread_local Guard* activeGuard = nullptr;

// A handler of the program's may itself pass signals on to the one that it replaced, which is ours. So each layer of
// ours is a function of its own, with its own successor, and the chain has no loop.
constexpr size_t layerCount = 16;
std::array<std::array<struct sigaction, layerCount>, NSIG> successors;
std::array<size_t, NSIG> layersUsed;

void passOn(struct sigaction& successor, int signal, siginfo_t* information, void* context) {
  const struct sigaction action = successor;
  const bool wasSent = information->si_code <= 0;
  if (action.sa_handler == SIG_IGN && wasSent) return;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    if (wasSent || signal == SIGTRAP) raise(signal); // A fault repeats by itself.
    return;
  }
  if (action.sa_flags & SA_RESETHAND) successor.sa_handler = SIG_DFL;
  sigset_t mask;
  sigorset(&mask, &action.sa_mask, &static_cast<ucontext_t*>(context)->uc_sigmask);
  if (!(action.sa_flags & SA_NODEFER)) sigaddset(&mask, signal);
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction(signal, information, context);
  else
    action.sa_handler(signal);
}

void catchSignal(int signal);

bool tolerate(Guard& guard, int signal, uint64_t address, ucontext_t& context) {
  if (!guard.tolerance || (signal != SIGSEGV && signal != SIGBUS)) return false;
  const std::optional<uint64_t> readableEnd = (*guard.tolerance)(address);
  if (!readableEnd || !guard.loads.resume(context, address, *readableEnd)) return false;
  if (guard.loads.isStepping()) catchSignal(SIGTRAP);
  return true;
}

template <size_t Layer> void handle(int signal, siginfo_t* information, void* context) {
  Guard* guard = activeGuard;
  const bool endsStep = guard && signal == SIGTRAP && guard->loads.isStepping();
  if (!guard || information->si_code <= 0 || (!endsStep && std::ranges::count(signals, signal) == 0))
    return passOn(successors[signal][Layer], signal, information, context);
  auto& interrupted = *static_cast<ucontext_t*>(context);
  if (endsStep) return guard->loads.finishStep(interrupted);
  if (tolerate(*guard, signal, reinterpret_cast<uint64_t>(information->si_addr), interrupted)) return;
  guard->signal = signal;
  guard->address = reinterpret_cast<uint64_t>(information->si_addr);
  pthread_sigmask(SIG_SETMASK, &interrupted.uc_sigmask, nullptr);
  siglongjmp(guard->escape, 1);
}

constexpr auto layers = []<size_t... Layer>(std::index_sequence<Layer...>) {
  return std::array{&handle<Layer>...};
}(std::make_index_sequence<layerCount>());

bool isHandledByUs(int signal, struct sigaction& current) {
  sigaction(signal, nullptr, &current);
  return std::ranges::find(layers, current.sa_sigaction) != layers.end();
}

void install(int signal) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  struct sigaction current{};
  if (isHandledByUs(signal, current)) return;
  auto& known = successors[signal];
  size_t layer = 0;
  const size_t used = std::min(layersUsed[signal], layerCount);
  while (layer < used && known[layer].sa_handler != current.sa_handler) ++layer;
  if (layer == used) layer = layersUsed[signal]++ % layerCount;
  known[layer] = current;
  struct sigaction ours{};
  ours.sa_sigaction = layers[layer];
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK | (current.sa_flags & SA_RESTART);
  sigaction(signal, &ours, nullptr);
}

void catchSignal(int signal) {
  if (struct sigaction current{}; !isHandledByUs(signal, current)) install(signal);
}

// A fault whose signal is blocked ends the process.
bool unblockSignals() {
  sigset_t set;
  sigemptyset(&set);
  for (int signal : signals) sigaddset(&set, signal);
  return pthread_sigmask(SIG_UNBLOCK, &set, nullptr) == 0;
}

} // namespace

void catchFaults() {
  for (int signal : signals) catchSignal(signal);
}

std::optional<Fault> guarded(void (*code)(const void*), const void* argument, const ReadTolerance* tolerance) {
  [[maybe_unused]] thread_local const bool unblocked = unblockSignals();
  Guard guard;
  guard.signal = 0;
  guard.tolerance = tolerance;
  if (sigsetjmp(guard.escape, 0) == 0) {
    activeGuard = &guard;
    code(argument);
  }
  activeGuard = nullptr;
  if (guard.signal == 0) return std::nullopt;
  return Fault{guard.signal == SIGSEGV || guard.signal == SIGBUS, guard.address};
}

void abandonGuarded() { siglongjmp(activeGuard->escape, 1); }

} // namespace metalloid
