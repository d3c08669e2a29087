#pragma once

#include "ir/dynamic_linking.hpp"
#include "metal/device.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::Library> : DeviceChild {
  State(MTL::Device* maker, std::string bytes) : DeviceChild(maker), code(ir::Library::open(std::move(bytes))) {}

  const std::shared_ptr<const ir::Library> code;
  std::string path;         // if it came from a file
  Ref<NS::Array> libraries; // the dynamic ones that its source was compiled with
};

// Throws an Error that names the file and the cause.
Ref<MTL::Library> readLibrary(MTL::Device* device, const std::string& path);

template <> struct State<MTL::DynamicLibrary> : DeviceChild {
  // Throws an Error unless the library is a dynamic one.
  State(MTL::Device* maker, Ref<MTL::Library> source);

  const Ref<MTL::Library> library;
};

// The dynamic libraries that a function of `library` may call: those in `preloaded`, which may be null, then those that
// it was linked with, and all that they need. Throws an Error if one cannot be loaded.
ir::Libraries dynamicLibrariesOf(const State<MTL::Library>& library, const NS::Array* preloaded);

template <> struct State<MTL::Function> : DeviceChild {
  State(const MTL::Library* source, std::string_view hostName);

  const ir::Library& code() const { return *stateOf(library).code; }
  // Differs between any two functions whose code differs.
  std::string key() const;
  // What a pointer to it holds in every pipeline, if it is a visible function.
  uint64_t pointerValue() const;

  const Ref<MTL::Library> library;
  const std::string declaredName;
  const ir::KernelInfo* const kernel; // null for a visible function
  Ref<NS::String> name;
  std::vector<ir::ConstantValue> constants;
  MTL::FunctionOptions options = MTL::FunctionOptionNone;
  bool isSpecialized = true; // unless it came from the newFunction that takes only a name
};

} // namespace metalloid::runtime
