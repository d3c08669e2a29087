// What the generated methods are written with. An object is the same pointer in both languages.
#pragma once

#include "foundation/object.hpp"
#include "objc/block.hpp"

#import <MetalPerformanceShaders/MetalPerformanceShaders.h>
#include <MetalPerformanceShaders/MetalPerformanceShaders.hpp>

#include <bit>

namespace metalloid::runtime {

// A value as the other language has it.
template <class To, class From> To bridged(const From& value) {
  if constexpr (std::is_class_v<To> || std::is_pointer_v<To>)
    return std::bit_cast<To>(value);
  else
    return static_cast<To>(value);
}

// A handler, which holds a copy of the block. It is empty for nil.
template <class Function, class Result, class... Parameters> Function bridged(Result (^block)(Parameters...)) {
  if (!block) return {};
  return [held = objc::HeldBlock(block)](auto... arguments) {
    if constexpr (std::is_void_v<Result>)
      held(bridged<Parameters>(arguments)...);
    else
      return bridged<typename Function::result_type>(held(bridged<Parameters>(arguments)...));
  };
}

// The body of -copyWithZone:.
inline id copyOf(id object) {
  return shielded([&] { return objc::objectOf(object).copy()->handle(); }, "copy");
}

} // namespace metalloid::runtime
