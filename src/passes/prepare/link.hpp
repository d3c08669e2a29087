// Linking a kernel with code from outside its library.
#pragma once

#include "ir/dynamic_linking.hpp"

namespace metalloid::passes {

// A [[visible]] function, with its constants.
struct LinkedFunction {
  std::shared_ptr<const ir::Library> library;
  std::string name;       // in its library
  std::string linkedName; // which a [[visible]] declaration must have to reach it
  std::vector<ir::ConstantValue> constants;
  uint64_t handle = 0; // what a pointer to it holds; 0 if it is only called by name
};

struct Linkage {
  std::vector<LinkedFunction> functions;
  ir::Libraries libraries; // dynamic ones; the first to define a symbol gives it
  uint32_t callDepth = 0;  // how deep calls may nest; 0 for the default

  bool isEmpty() const { return functions.empty() && libraries.empty() && callDepth == 0; }
};

// The bytes of a library that holds this one kernel, with its constants folded and all that it may call. A symbol that
// nothing defines stays undefined. Throws an Error if a definition does not suit its declaration.
std::string link(const ir::Library& library, const ir::KernelInfo& kernel, std::span<const ir::ConstantValue> constants,
                 const Linkage& linkage);

} // namespace metalloid::passes
