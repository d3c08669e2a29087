// The other symbols by which programs reach the functions that <dispatch/symbols.h> renames.
#include <dispatch/dispatch.h>
#include <dlfcn.h>

namespace {

// Every function takes at most four integers or pointers, and returns at most one, so one signature passes any on.
using Word = uintptr_t;
using Function = Word (*)(Word, Word, Word, Word);

template <class Signature> Function erased(Signature* function) { return reinterpret_cast<Function>(Word(function)); }

// Code that was built for a real libdispatch must get that one, even if the loader finds this library first.
Function realOr(Function ours, const char* name) {
  void* real = dlsym(RTLD_NEXT, name);
  return real ? erased(real) : ours;
}

} // namespace

#define METALLOID_EXPORT_AS(identifier, symbol, function)                                                              \
  Word identifier(Word a, Word b, Word c, Word d) __asm__(symbol);                                                     \
  Word identifier(Word a, Word b, Word c, Word d) {                                                                    \
    static const Function target = function;                                                                           \
    return target(a, b, c, d);                                                                                         \
  }

// Apple's names, for callers that have no header, such as ctypes.
#define METALLOID_EXPORT_PLAIN(name)                                                                                   \
  METALLOID_EXPORT_AS(plain_##name, "dispatch_" #name, realOr(erased(dispatch_##name), "dispatch_" #name))
METALLOID_DISPATCH_FUNCTIONS(METALLOID_EXPORT_PLAIN)

// The C++ functions that <Foundation/Dispatch.hpp> declares where there is no <dispatch/dispatch.h>.
METALLOID_EXPORT_AS(retainData, "_Z15dispatch_retainP15dispatch_data_s", erased(dispatch_retain))
METALLOID_EXPORT_AS(releaseData, "_Z16dispatch_releaseP15dispatch_data_s", erased(dispatch_release))
METALLOID_EXPORT_AS(sizeOfData, "_Z22dispatch_data_get_sizeP15dispatch_data_s", erased(dispatch_data_get_size))
METALLOID_EXPORT_AS(timeAfter, "_Z13dispatch_timeml", erased(dispatch_time))
METALLOID_EXPORT_AS(createSemaphore, "_Z25dispatch_semaphore_createl", erased(dispatch_semaphore_create))
METALLOID_EXPORT_AS(retainSemaphore, "_Z15dispatch_retainP20dispatch_semaphore_s", erased(dispatch_retain))
METALLOID_EXPORT_AS(releaseSemaphore, "_Z16dispatch_releaseP20dispatch_semaphore_s", erased(dispatch_release))
METALLOID_EXPORT_AS(waitForSemaphore, "_Z23dispatch_semaphore_waitP20dispatch_semaphore_sm",
                    erased(dispatch_semaphore_wait))
METALLOID_EXPORT_AS(signalSemaphore, "_Z25dispatch_semaphore_signalP20dispatch_semaphore_s",
                    erased(dispatch_semaphore_signal))
