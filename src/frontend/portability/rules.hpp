// The rules of -Wportability that read the syntax tree, a file for each kind. walk.cpp applies them.
#pragma once

#include "frontend/portability/portability.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/TypeLoc.h>

namespace metalloid::frontend::portability {

// declarations.cpp
void checkName(Portability& group, const clang::NamedDecl& declaration);
void checkStorage(Portability& group, const clang::VarDecl& variable);
void checkSpaces(Portability& group, clang::TypeLoc written, const ThreadSigils& sigils);

// signatures.cpp
void checkSignature(Portability& group, const clang::FunctionDecl& function);

// conversions.cpp
void checkInitializer(Portability& group, const clang::DeclaratorDecl& declaration);
void checkConversions(Portability& group, const clang::Stmt& code);

// vectors.cpp
void checkComponents(Portability& group, const clang::Stmt& code, bool isInInstance);

// calls.cpp
void checkCall(Portability& group, const clang::CallExpr& call);

// versions.cpp
void checkVersion(Portability& group, const clang::Decl& declaration);
void checkVersion(Portability& group, const clang::Stmt& code);
void checkVersion(Portability& group, clang::TypeLoc written);
void checkRecursion(Portability& group, llvm::ArrayRef<clang::Decl*> declarations);

// Empty for an operator, and for what has no name.
inline llvm::StringRef nameOf(const clang::NamedDecl& declaration) {
  return declaration.getIdentifier() ? declaration.getName() : "";
}

// The type, if it is an instance of the standard library's template of that name.
inline const clang::ClassTemplateSpecializationDecl* instanceOf(const Portability& group, llvm::StringRef name,
                                                                clang::QualType type) {
  const auto* record = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && nameOf(*record) == name && group.isStandard(*record->getSpecializedTemplate()) ? record : nullptr;
}

// Of a plain or a packed vector. Any other type is its own.
inline clang::QualType elementOf(const Portability& group, clang::QualType type) {
  if (const auto* packed = instanceOf(group, "packed_vec", type)) return packed->getTemplateArgs()[0].getAsType();
  const auto* vector = type->getAs<clang::VectorType>();
  return vector ? vector->getElementType() : type;
}

inline bool isLong(clang::QualType type) {
  return type->isSpecificBuiltinType(clang::BuiltinType::Long) ||
         type->isSpecificBuiltinType(clang::BuiltinType::ULong);
}

} // namespace metalloid::frontend::portability
