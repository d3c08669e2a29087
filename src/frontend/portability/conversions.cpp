// Conversions that Metal makes only when it is told to.
#include "frontend/portability/rules.hpp"

#include <clang/AST/ExprCXX.h>

namespace metalloid::frontend::portability {
namespace {

using namespace clang;

// `value` initialises something or is assigned to it, with no cast.
void checkCopied(Portability& group, const Expr* value) {
  if (!value || !value->getType()->isBFloat16Type()) return;
  const Expr* written = value->IgnoreImplicit();
  if (written->getType()->isRealFloatingType() && !written->getType()->isBFloat16Type())
    group.report(written->getBeginLoc(),
                 "Metal converts a float to a bfloat only by a cast; write bfloat(...) around it");
}

bool isUniform(const Portability& group, const Stmt* part) {
  const auto* value = dyn_cast_or_null<Expr>(part);
  if (!value || (instanceOf(group, "uniform", value->getType()) && !isa<CXXConstructExpr>(value))) return true;
  const auto* name = dyn_cast<DeclRefExpr>(value);
  const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!variable) return llvm::all_of(value->children(), [&](const Stmt* child) { return isUniform(group, child); });
  const QualType type =
      variable->getType()->isPointerOrReferenceType() ? variable->getType()->getPointeeType() : variable->getType();
  return type.getAddressSpace() == LangAS::opencl_constant || instanceOf(group, "uniform", type) ||
         variable->isUsableInConstantExpressions(variable->getASTContext());
}

} // namespace

void checkInitializer(Portability& group, const DeclaratorDecl& declaration) {
  if (const auto* variable = dyn_cast<VarDecl>(&declaration); variable && !variable->isDirectInit())
    checkCopied(group, variable->getInit());
  if (const auto* field = dyn_cast<FieldDecl>(&declaration); field && field->getInClassInitStyle() == ICIS_CopyInit)
    checkCopied(group, field->getInClassInitializer());
}

void checkConversions(Portability& group, const Stmt& code) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&code); binary && binary->getOpcode() == BO_Assign)
    checkCopied(group, binary->getRHS());
  if (const auto* result = dyn_cast<ReturnStmt>(&code)) checkCopied(group, result->getRetValue());
  if (const auto* call = dyn_cast<CallExpr>(&code); call && !call->isTypeDependent())
    for (const Expr* argument : call->arguments()) checkCopied(group, argument);
  if (const auto* list = dyn_cast<InitListExpr>(&code);
      list && !list->getType().isNull() && !list->getType()->isVectorType())
    for (const Expr* part : (list->isSemanticForm() ? list : list->getSemanticForm())->inits())
      checkCopied(group, part);

  const auto* construction = dyn_cast<CXXConstructExpr>(&code);
  if (!construction) return;
  if (!group.isStandard(*construction->getConstructor()))
    for (const Expr* argument : construction->arguments()) checkCopied(group, argument);
  else if (instanceOf(group, "uniform", construction->getType()) && !isUniform(group, construction))
    group.report(construction->getArg(0)->getBeginLoc(),
                 "Metal makes a uniform only from uniform values; write make_uniform(...) around it");
}

} // namespace metalloid::frontend::portability
