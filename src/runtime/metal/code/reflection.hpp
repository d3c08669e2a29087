#pragma once

#include "metal/code/type.hpp"
#include "passes/prepare/prepare.hpp"

namespace metalloid::runtime {

// The base of both kinds of binding, and of an argument.
template <> struct State<MTL::Binding> : Object {
  State(const ir::Argument& declared, passes::ArgumentUse use)
      : argument(declared), name(makeString(declared.name)), isUsed(use.read || use.written), isWritten(use.written) {}

  const ir::Argument argument;
  const Ref<NS::String> name;
  const bool isUsed, isWritten;
};

Ref<MTL::ComputePipelineReflection> reflect(const passes::PreparedKernel& kernel);

inline const MTL::Binding* asBinding(const NS::Object* object) { return static_cast<const MTL::Binding*>(object); }

} // namespace metalloid::runtime
