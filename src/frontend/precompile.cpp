// A step of the build. Usage: metalloid_precompile BUNDLE HEADER..., in the folder of the headers.
#include "frontend/bundle.hpp"
#include "support/file.hpp"

#include <iostream>

using namespace metalloid::frontend;

namespace {

// What is left for the #include of a precompiled header to do. The names of tensors are seen only where a source asks.
std::string_view effectOf(std::string_view header) {
  if (header.ends_with("_tensor") || header == "metal_packed_numeric")
    return "#pragma once\nnamespace metal { using namespace __tensors; }\n";
  return header == "metal_stdlib" ? "#ifdef __HAVE_TENSOR__\n#include <metal_tensor>\n#endif\n" : "";
}

} // namespace

int main(int argc, char** argv) try {
  std::string bundle;
  for (int index = 2; index < argc; ++index) {
    const std::string name = argv[index];
    addToBundle(bundle, {std::string(headerFolder) + name, metalloid::readFile(name).value()});
    if (name.starts_with("metal_")) addToBundle(bundle, {std::string(loadedFolder) + name, effectOf(name)});
  }
  // What these declare, if anything, is in core/.
  for (const char* name : {"command_buffer", "config", "functional", "graphics", "imageblocks", "interpolate", "mesh",
                           "numeric", "packed_vector", "raytracing", "tessellation", "utility"})
    addToBundle(bundle, {std::string(loadedFolder) + "metal_" + name, ""});
  for (const char* name : {"matrix_types", "packed", "vector_types"})
    addToBundle(bundle, {std::string(headerFolder) + "simd/" + name + ".h", "#include <simd/simd.h>\n"});
  for (bool precise : {false, true}) addToBundle(bundle, {precompiledPath(precise), precompile(bundle, precise)});
  metalloid::writeOutput(argv[1], {bundle});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
