#include "frontend/portability/rules.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace metalloid::frontend {
namespace {

using namespace clang;
using namespace portability;

// It reads templates as they were written, and then their instances, which arrive as declarations of their own.
class Walk : public DynamicRecursiveASTVisitor {
public:
  Walk(Portability& group, const ThreadSigils& sigils) : group_(group), sigils_(sigils) {
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(Decl* declaration) override {
    if (!declaration || group_.isStandard(*declaration) || !seen_.insert(declaration).second) return true;
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    const llvm::SaveAndRestore outer(isInInstance_, isInInstance_ || (function && function->isTemplateInstantiation()));
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitNamedDecl(NamedDecl* declaration) override {
    if (declaration->isImplicit()) return true;
    checkName(group_, *declaration);
    checkVersion(group_, *declaration);
    if (const auto* variable = dyn_cast<VarDecl>(declaration)) checkStorage(group_, *variable);
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) checkSignature(group_, *function);
    if (const auto* alias = dyn_cast<TypedefNameDecl>(declaration))
      checkSpaces(group_, alias->getTypeSourceInfo()->getTypeLoc(), sigils_);
    if (const auto* declarator = dyn_cast<DeclaratorDecl>(declaration); declarator && declarator->getTypeSourceInfo()) {
      checkSpaces(group_, declarator->getTypeSourceInfo()->getTypeLoc(), sigils_);
      checkInitializer(group_, *declarator);
    }
    return true;
  }

  bool VisitStmt(Stmt* code) override {
    checkConversions(group_, *code);
    checkComponents(group_, *code, isInInstance_);
    checkVersion(group_, *code);
    if (const auto* call = dyn_cast<CallExpr>(code)) checkCall(group_, *call);
    if (const auto* label = dyn_cast<LabelStmt>(code)) checkName(group_, *label->getDecl());
    // A cast that the compiler added begins where its operand does.
    if (const auto* cast = dyn_cast<ExplicitCastExpr>(code);
        cast && cast->getBeginLoc() != cast->getSubExpr()->getBeginLoc())
      checkSpaces(group_, cast->getTypeInfoAsWritten()->getTypeLoc(), sigils_);
    return true;
  }

  bool VisitTypeLoc(TypeLoc written) override {
    if (!isInInstance_) checkVersion(group_, written);
    return true;
  }

private:
  Portability& group_;
  const ThreadSigils& sigils_;
  bool isInInstance_ = false;
  llvm::DenseSet<const Decl*> seen_;
};

} // namespace

void checkPortability(Portability& group, ArrayRef<Decl*> declarations, const ThreadSigils& sigils) {
  if (!group.isOn()) return;
  Walk walk(group, sigils);
  for (Decl* declaration : declarations) walk.TraverseDecl(declaration);
  checkRecursion(group, declarations);
}

} // namespace metalloid::frontend
