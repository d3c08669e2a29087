#pragma once

#include "metal/code/type.hpp"
#include "passes/prepare/prepare.hpp"

namespace metalloid::runtime {

// A parameter as the source declares it. An array of textures or samplers is one, with its first element's index.
struct DeclaredParameter {
  ir::Argument argument;
  bool isUsed = false, isWritten = false;
  uint32_t arrayLength = 1;
};

// The base of each kind of binding, and of an argument.
template <> struct State<MTL::Binding> : Object, DeclaredParameter {
  explicit State(const DeclaredParameter& declared) : DeclaredParameter(declared), name(makeString(argument.name)) {}

  const Ref<NS::String> name;
};

Ref<MTL::ComputePipelineReflection> reflect(const passes::PreparedKernel& kernel);

inline const MTL::Binding* asBinding(const NS::Object* object) { return static_cast<const MTL::Binding*>(object); }

} // namespace metalloid::runtime
