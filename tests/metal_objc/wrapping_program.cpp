// C++ that reaches Metal by messages alone, as Apple's metal-cpp does. Like that, it defines functions and constants
// under the names that the library's own C++ API has, and fills them as it starts.
#include <dlfcn.h>
#include <objc/message.h>
#include <objc/runtime.h>

#include <array>
#include <cstdio>
#include <cstring>

extern "C" id MTLCreateSystemDefaultDevice();

namespace MTL {

[[gnu::visibility("default")]] id CreateSystemDefaultDevice() { return MTLCreateSystemDefaultDevice(); }

[[gnu::visibility("default")]] extern const id LibraryErrorDomain;
const id LibraryErrorDomain = *static_cast<id*>(dlsym(RTLD_DEFAULT, "MTLLibraryErrorDomain"));

} // namespace MTL

namespace {

const Class stringClass = objc_lookUpClass("NSString");

template <class Result, class... Arguments>
Result send(const void* receiver, const char* name, Arguments... arguments) {
  const auto messenger = reinterpret_cast<Result (*)(const void*, SEL, Arguments...)>(&objc_msgSend);
  return messenger(receiver, sel_registerName(name), arguments...);
}

bool holds(bool condition, const char* claim) {
  if (!condition) std::fprintf(stderr, "It is false that %s.\n", claim);
  return condition;
}

} // namespace

int main() {
  const id pool = send<id>(objc_lookUpClass("NSAutoreleasePool"), "new");
  const id device = MTL::CreateSystemDefaultDevice();

  using Size = std::array<unsigned long, 3>;
  const Size size =
      reinterpret_cast<Size (*)(id, SEL)>(&objc_msgSend_stret)(device, sel_registerName("maxThreadsPerThreadgroup"));
  id error = nullptr;
  send<id>(device, "newLibraryWithSource:options:error:", send<id>(stringClass, "stringWithUTF8String:", "wrong"),
           nullptr, &error);
  const id domain = send<id>(error, "domain");

  const bool passed = holds(size[0] == 1024 && size[2] == 1024, "a structure comes back") &&
                      holds(domain == MTL::LibraryErrorDomain, "an error has the program's constant as its domain") &&
                      holds(std::strcmp(send<const char*>(domain, "UTF8String"), "MTLLibraryErrorDomain") == 0,
                            "the domain has text") &&
                      holds(!send<id>(device, "methodSignatureForSelector:", sel_registerName("supportsNothing")),
                            "a missing method has no signature");
  send<void>(pool, "drain");
  return passed ? 0 : 1;
}
