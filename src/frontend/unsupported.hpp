// Real files mix kernels with graphics code. What is unsupported can reach a function only through the function's
// parameters, so the signature tells which bodies to skip, and the rest of the file still compiles.
#pragma once

#include <clang/AST/Decl.h>

#include <optional>

namespace metalloid::frontend {

// An annotation that starts with this names, in the plural, the feature that its declaration belongs to.
constexpr std::string_view unsupportedPrefix = "unsupported: ";

struct Unsupported {
  std::string feature;
  clang::SourceLocation where;
  bool isStage = false; // the function is one that the host could ask for, other than a kernel

  std::string message() const;
};

// Whether it has such an annotation itself, as from [[stage_in]].
bool isMarkedUnsupported(const clang::Decl& declaration);

// What a function's signature, or a variable's type, needs that Metalloid lacks.
std::optional<Unsupported> findUnsupported(const clang::DeclaratorDecl& declaration);

} // namespace metalloid::frontend
