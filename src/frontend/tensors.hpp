// What the compiler knows of metal::tensor.
#pragma once

#include <clang/AST/Type.h>

namespace clang {
class ClassTemplateSpecializationDecl;
class NamedDecl;
class Sema;
} // namespace clang

namespace metalloid::frontend {

// Whether it is what <metal_tensor> declares under this name.
bool isTensorName(const clang::NamedDecl& declaration, llvm::StringRef name);

// Null unless the type is a tensor.
const clang::ClassTemplateSpecializationDecl* tensorOf(clang::QualType type);

// Whether it is a tensor that the host binds.
bool isBoundTensor(clang::QualType type);

// Turns the `x, y` of a subscript into `{x, y}`, and leaves any other index as it is.
clang::Expr* asIndexList(clang::Sema& sema, clang::Expr* index);

} // namespace metalloid::frontend
