#include "metal/code/binary_archive.hpp"
#include "metal/code/library.hpp"

#include <filesystem>
#include <set>

namespace metalloid::runtime {
namespace {

namespace fs = std::filesystem;

fs::path pathOf(std::string_view installName, const State<MTL::Library>& loader) {
  const fs::path executables = textOf(NS::Bundle::mainBundle()->bundlePath());
  const fs::path loaders = loader.path.empty() ? executables : fs::absolute(loader.path).parent_path();
  for (const auto& [prefix, folder] : {std::pair<std::string_view, fs::path>("@executable_path/", executables),
                                       std::pair<std::string_view, fs::path>("@loader_path/", loaders)})
    if (installName.starts_with(prefix)) return folder / installName.substr(prefix.size());
  return installName;
}

// Of the libraries with one install name, the first that is found stands for all.
class Search {
public:
  void addAll(const NS::Array* libraries) {
    for (const auto* dynamic : elementsOf<MTL::DynamicLibrary>(libraries, "dynamic libraries"))
      add(stateOf(dynamic->library));
  }

  void addNeedsOf(const State<MTL::Library>& library) {
    addAll(library.libraries.get());
    for (const std::string_view name : ir::neededLibraries(*library.code)) {
      if (!sought_.emplace(name).second) continue;
      const auto loaded = make<MTL::DynamicLibrary>(library.device, readLibrary(library.device, pathOf(name, library)));
      take(stateOf(stateOf(loaded).library));
    }
  }

  ir::Libraries found;

private:
  void add(const State<MTL::Library>& library) {
    if (sought_.emplace(ir::installName(*library.code).value_or("")).second) take(library);
  }

  void take(const State<MTL::Library>& library) {
    found.push_back(library.code);
    addNeedsOf(library);
  }

  std::set<std::string> sought_;
};

} // namespace

State<MTL::DynamicLibrary>::State(MTL::Device* maker, Ref<MTL::Library> source)
    : DeviceChild(maker), library(std::move(source)) {
  const auto& given = required(library.get(), "library");
  if (!ir::installName(*given.code))
    fail("{} is not a dynamic library: compile it with LibraryTypeDynamic, or with -dynamiclib",
         given.path.empty() ? "the library" : fmt::format("'{}'", given.path));
}

ir::Libraries dynamicLibrariesOf(const State<MTL::Library>& library, const NS::Array* preloaded) {
  Search search;
  search.addAll(preloaded);
  search.addNeedsOf(library);
  return std::move(search.found);
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

NS::String* const MTL::DynamicLibraryDomain = immortal(makeString("MTLDynamicLibraryDomain"));

MTL::DynamicLibrary* MTL::Device::newDynamicLibrary(const Library* library, NS::Error** error) {
  return with(this, [&](auto&) {
    return reporting(error, DynamicLibraryDomain, DynamicLibraryErrorUnsupported,
                     [&] { return owned(make<DynamicLibrary>(this, retained(library))); });
  });
}

MTL::DynamicLibrary* MTL::Device::newDynamicLibrary(const NS::URL* url, NS::Error** error) {
  return with(this, [&](auto&) {
    return reporting(error, DynamicLibraryDomain, DynamicLibraryErrorInvalidFile,
                     [&] { return owned(make<DynamicLibrary>(this, readLibrary(this, required(url, "URL").path))); });
  });
}

METALLOID_DEVICE_CHILD(MTL::DynamicLibrary)
METALLOID_GETTER(MTL::DynamicLibrary, NS::String*, installName, self.library->installName())

bool MTL::DynamicLibrary::serializeToURL(const NS::URL* url, NS::Error** error) {
  return with(this, [&](auto& self) {
    return reporting(error, DynamicLibraryDomain, DynamicLibraryErrorInvalidFile, [&] {
      writeTo(url, ir::writeContainer(ir::ContainerKind::Library, stateOf(self.library).code->units()));
      return true;
    });
  });
}
