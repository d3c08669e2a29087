#include "frontend/tensors.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

namespace metalloid::frontend {

using namespace clang;

bool isTensorName(const NamedDecl& declaration, StringRef name) {
  const auto* scope = dyn_cast<NamespaceDecl>(declaration.getDeclContext());
  return scope && scope->getName() == "__tensors" && declaration.getName() == name;
}

const ClassTemplateSpecializationDecl* tensorOf(QualType type) {
  // A parenthesised expression after a cast has no type yet.
  if (type.isNull()) return nullptr;
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && isTensorName(*record, "tensor") ? record : nullptr;
}

bool isBoundTensor(QualType type) {
  const ClassTemplateSpecializationDecl* tensor = tensorOf(type);
  if (!tensor) return false;
  const TagDecl* descriptor = tensor->getTemplateArgs()[2].getAsType()->getAsTagDecl();
  return descriptor && isTensorName(*descriptor, "tensor_handle") && tensor->getTemplateArgs()[3].pack_size() == 0;
}

Expr* asIndexList(Sema& sema, Expr* index) {
  SmallVector<Expr*, 4> indices{index};
  while (auto* comma = dyn_cast<BinaryOperator>(indices.front())) {
    if (!comma->isCommaOp()) break;
    indices.front() = comma->getRHS();
    indices.insert(indices.begin(), comma->getLHS());
  }
  return indices.size() == 1 ? index : sema.ActOnInitList(index->getBeginLoc(), indices, index->getEndLoc()).get();
}

} // namespace metalloid::frontend
