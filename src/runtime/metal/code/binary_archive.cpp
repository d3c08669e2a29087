#include "metal/code/binary_archive.hpp"

#include "metal/code/pipeline.hpp"
#include "support/file.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::BinaryArchiveDescriptor> : Copyable<MTL::BinaryArchiveDescriptor> {
  Ref<NS::URL> url;
};

template <> struct State<MTL::BinaryArchive> : DeviceChild {
  State(MTL::Device* maker, engine::Archive stored) : DeviceChild(maker), archive(std::move(stored)) {}

  void add(const std::string& key, engine::CacheEntries entries) {
    const std::lock_guard lock(mutex);
    archive[key] = std::move(entries);
  }

  std::mutex mutex;
  engine::Archive archive;
};

namespace {

engine::Archive archiveAt(const NS::URL* url) {
  if (!url) return {};
  const std::string& path = stateOf(url).path;
  const std::optional<std::string> bytes = readFile(path);
  if (!bytes) fail("cannot read the binary archive '{}': {}", path, std::generic_category().message(errno));
  try {
    return engine::readArchive(*bytes);
  } catch (const Error& problem) {
    fail("{}: {}", path, problem.what());
  }
}

} // namespace

std::optional<engine::CacheEntries> findArchived(const NS::Array* archives, const std::string& key) {
  for (auto* each : elementsOf<MTL::BinaryArchive>(archives, "binary archives")) {
    const std::lock_guard lock(each->mutex);
    if (const auto found = each->archive.find(key); found != each->archive.end()) return found->second;
  }
  return std::nullopt;
}

std::nullptr_t reportArchiveMiss(const NS::String* name, NS::Error** error) {
  return reporting(error, MTL::BinaryArchiveDomain, MTL::BinaryArchiveErrorCompilationFailure, [&]() -> std::nullptr_t {
    fail("no binary archive holds '{}' with this code and these constants", textOf(name));
  });
}

void writeTo(const NS::URL* url, std::string_view bytes) {
  const std::string& path = required(url, "URL").path;
  if (const std::error_code problem = replaceFile(path, {bytes}))
    fail("cannot write '{}': {}", path, problem.message());
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

NS::String* const MTL::BinaryArchiveDomain = immortal(makeString("MTLBinaryArchiveDomain"));

METALLOID_ALLOC_AND_INIT(MTL::BinaryArchiveDescriptor)
METALLOID_OBJECT_PROPERTY(MTL::BinaryArchiveDescriptor, NS::URL, url, setUrl, copied)

MTL::BinaryArchive* MTL::Device::newBinaryArchive(const BinaryArchiveDescriptor* descriptor, NS::Error** error) {
  return with(this, [&](auto&) {
    return reporting(error, BinaryArchiveDomain, BinaryArchiveErrorInvalidFile, [&] {
      return owned(make<BinaryArchive>(this, archiveAt(required(descriptor, "descriptor").url.get())));
    });
  });
}

METALLOID_DEVICE_CHILD(MTL::BinaryArchive)

bool MTL::BinaryArchive::addComputePipelineFunctions(const ComputePipelineDescriptor* descriptor, NS::Error** error) {
  return with(this, [&](auto& self) {
    return reporting(error, BinaryArchiveDomain, BinaryArchiveErrorCompilationFailure, [&] {
      const PipelineSource source(descriptor);
      engine::CacheEntries entries;
      const engine::CacheOverlay recording(entries);
      make<ComputePipelineState>(self.device, source);
      self.add(source.key(), entries);
      return true;
    });
  });
}

// A function is compiled only as a part of some pipeline, so the archive just notes that it was added.
bool MTL::BinaryArchive::addFunction(const FunctionDescriptor* descriptor, const Library* library, NS::Error** error) {
  return with(this, [&](auto& self) {
    const auto function = NS::TransferPtr(
        const_cast<Library*>(library)->newFunction(descriptor->name(), descriptor->constantValues(), error));
    if (function) self.add(stateOf(function).key(), {});
    return bool(function);
  });
}

bool MTL::BinaryArchive::serializeToURL(const NS::URL* url, NS::Error** error) {
  return with(this, [&](auto& self) {
    return reporting(error, BinaryArchiveDomain, BinaryArchiveErrorInvalidFile, [&] {
      const std::lock_guard lock(self.mutex);
      writeTo(url, engine::writeArchive(self.archive));
      return true;
    });
  });
}
