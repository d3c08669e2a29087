// Libraries, from wherever they come.
#include "metal/code/library.hpp"

#include "metal/background.hpp"
#include "metal/code/compile_options.hpp"
#include "metal/code/source_cache.hpp"
#include "objc/dispatch/data.hpp"
#include "support/file.hpp"

#include <Metalloid/Metalloid.hpp>
#include <dlfcn.h>
#include <sys/auxv.h>

namespace metalloid::runtime {
namespace {

std::mutex embeddedMutex;
std::string_view embedded;

std::string_view embeddedLibrary() {
  const std::lock_guard lock(embeddedMutex);
  return embedded;
}

bool isInExecutable(const void* address) {
  Dl_info own{}, executable{};
  return dladdr(address, &own) && dladdr(reinterpret_cast<const void*>(getauxval(AT_PHDR)), &executable) &&
         own.dli_fbase == executable.dli_fbase;
}

MTL::Library* openLibrary(MTL::Device* device, std::string_view bytes, NS::Error** error) {
  return reporting(error, MTL::LibraryErrorDomain, MTL::LibraryErrorUnsupported,
                   [&] { return owned(make<MTL::Library>(device, std::string(bytes))); });
}

std::string bytesOfLibrary(const std::string& path) {
  std::optional<std::string> bytes = readFile(path);
  if (!bytes) fail("cannot read the library '{}': {}", path, std::generic_category().message(errno));
  return std::move(*bytes);
}

Ref<MTL::Library> libraryOfFile(MTL::Device* device, const std::string& path, std::string bytes) try {
  auto library = make<MTL::Library>(device, std::move(bytes));
  stateOf(library).path = path;
  return library;
} catch (const Error& problem) {
  fail("{}: {}", path, problem.what());
}

MTL::Library* loadLibrary(MTL::Device* device, const std::string& path, NS::Error** error) {
  auto bytes = reporting(error, MTL::LibraryErrorDomain, MTL::LibraryErrorFileNotFound,
                         [&] { return std::optional(bytesOfLibrary(path)); });
  if (!bytes) return nullptr;
  return reporting(error, MTL::LibraryErrorDomain, MTL::LibraryErrorUnsupported,
                   [&] { return owned(libraryOfFile(device, path, std::move(*bytes))); });
}

// Compiled source, made a dynamic library or linked with some, as the options ask.
Ref<MTL::Library> libraryOfSource(MTL::Device* device, std::string bytes, const MTL::CompileOptions* options) {
  ir::Libraries needed;
  for (const auto* dynamic : elementsOf<MTL::DynamicLibrary>(options->libraries(), "options' libraries"))
    needed.push_back(stateOf(dynamic->library).code);
  std::optional<std::string> installName;
  if (options->libraryType() == MTL::LibraryTypeDynamic && installName.emplace(textOf(options->installName())).empty())
    fail("a dynamic library needs an installName");
  if (installName || !needed.empty()) bytes = ir::linkDynamically(ir::Library(std::move(bytes)), needed, installName);
  auto library = make<MTL::Library>(device, std::move(bytes));
  stateOf(library).libraries = retained(options->libraries());
  return library;
}

} // namespace

Ref<MTL::Library> readLibrary(MTL::Device* device, const std::string& path) {
  return libraryOfFile(device, path, bytesOfLibrary(path));
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

NS::String* const MTL::LibraryErrorDomain = immortal(makeString("MTLLibraryErrorDomain"));

// Called by the code that metalloid_add_metal_library generates, as a binary is loaded. A shared library's stands only
// where the executable has none.
extern "C" METALLOID_API void metalloid_register_default_library(const void* bytes, size_t size) {
  const bool isPreferred = isInExecutable(bytes);
  const std::lock_guard lock(embeddedMutex);
  if (isPreferred || embedded.empty()) embedded = {static_cast<const char*>(bytes), size};
}

MTL::Library* MTL::Device::newDefaultLibrary() { return newDefaultLibrary(NS::Bundle::mainBundle(), nullptr); }

MTL::Library* MTL::Device::newDefaultLibrary(const NS::Bundle* bundle, NS::Error** error) {
  return with(this, [&](auto&) {
    if (const std::string_view bytes = embeddedLibrary(); bundle == NS::Bundle::mainBundle() && !bytes.empty())
      return openLibrary(this, bytes, error);
    return loadLibrary(this, std::string(textOf(bundle->resourcePath())) + "/default.metallib", error);
  });
}

MTL::Library* MTL::Device::newLibrary(const NS::String* path, NS::Error** error) {
  return with(this, [&](auto&) { return loadLibrary(this, std::string(textOf(path)), error); });
}

MTL::Library* MTL::Device::newLibrary(const NS::URL* url, NS::Error** error) {
  return with(this, [&](auto&) { return loadLibrary(this, url ? stateOf(url).path : "", error); });
}

MTL::Library* MTL::Device::newLibrary(dispatch_data_t data, NS::Error** error) {
  return with(this, [&](auto&) { return openLibrary(this, metalloid::dispatch::bytesOf(data), error); });
}

MTL::Library* MTL::Device::newLibrary(const NS::String* source, const CompileOptions* options, NS::Error** error) {
  const std::string_view text = textOf(source);
  return Metalloid::newLibrary(this, source ? text.data() : nullptr, text.size(), nullptr, nullptr, options, error);
}

MTL::Library* Metalloid::newLibrary(MTL::Device* device, const char* text, NS::UInteger length, const char* path,
                                    const NS::Array* includeFolders, const MTL::CompileOptions* options,
                                    NS::Error** error) {
  return reporting(error, MTL::LibraryErrorDomain, MTL::LibraryErrorCompileFailure, [&] {
    required(device, "device");
    if (!text) fail("newLibrary: the source is null");
    frontend::Options settings = frontendOptions(options);
    for (NS::UInteger i = 0; i < includeFolders->count(); ++i)
      settings.includeFolders.emplace_back(textOf(includeFolders->object(i)->description()));
    frontend::Compiled compiled = compileCached({text, length}, path ? path : "program_source", settings);
    auto library = libraryOfSource(device, std::move(compiled.library), options);
    if (error && !compiled.warnings.empty())
      *error = autoreleased(makeError(MTL::LibraryErrorDomain, MTL::LibraryErrorCompileWarning, compiled.warnings));
    return owned(std::move(library));
  });
}

void MTL::Device::newLibrary(const NS::String* source, const CompileOptions* options,
                             const NewLibraryCompletionHandlerFunction& handler) {
  with(this, [&](auto&) {
    const auto create = [this, source = copied(source), options = copied(options)](NS::Error** error) {
      return newLibrary(source.get(), options.get(), error);
    };
    compileInBackground(create, handler);
  });
}

METALLOID_DEVICE_CHILD(MTL::Library)
METALLOID_GETTER(MTL::Library, MTL::LibraryType, type,
                 ir::installName(*self.code) ? LibraryTypeDynamic : LibraryTypeExecutable)

NS::String* MTL::Library::installName() const {
  return with(this, [](auto& self) {
    const auto name = ir::installName(*self.code);
    return name ? autoreleased(makeString(*name)) : nullptr;
  });
}

NS::Array* MTL::Library::functionNames() const {
  return with(this, [](auto& self) {
    std::vector<Ref<NS::Object>> names;
    for (const ir::KernelInfo& kernel : self.code->kernels()) names.emplace_back(makeString(kernel.name));
    for (const std::string_view name : ir::visibleFunctionNames(*self.code))
      if (!self.code->findKernel(name)) names.emplace_back(makeString(name));
    return autoreleased(make<NS::Array>(std::move(names)));
  });
}
