// The bytes of .air and .metallib files, as docs/toolchain.md describes them.
#pragma once

#include "ir/reflection.hpp"

#include <span>
#include <string_view>

namespace metalloid::ir {

struct SourceFile {
  std::string name; // as the line tables have it
  std::string_view text;
};

// What one source file compiles to. Its views point into bytes that its maker owns.
struct Unit {
  std::string name;
  std::vector<KernelInfo> kernels;
  std::vector<FunctionConstant> constants;
  std::vector<std::string> exports; // symbols that other units may use
  std::vector<std::string> imports; // symbols that another unit must define
  std::vector<SourceFile> sources;
  std::string_view bitcode;
};

enum class ContainerKind : uint32_t { Object = 0, Library = 1 };

std::string writeContainer(ContainerKind kind, std::span<const Unit> units);

struct Container {
  std::vector<Unit> units;
  std::string checksum; // in hexadecimal
};

// Throws an Error that names the cause if `bytes` are not a whole container of a known version.
Container readContainer(std::string_view bytes);

// Whether `bytes` begin as compiled code does, ours or Apple's, and so are not source text.
bool looksCompiled(std::string_view bytes);

} // namespace metalloid::ir
