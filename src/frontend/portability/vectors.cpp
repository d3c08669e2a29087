// How vectors are made, and how their components are reached.
#include "frontend/portability/rules.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/Sema/Overload.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

namespace metalloid::frontend {
namespace portability {
namespace {

using namespace clang;

const CXXOperatorCallExpr* asSubscript(const Stmt* code) {
  const auto* call = dyn_cast<CXXOperatorCallExpr>(code);
  return call && call->getOperator() == OO_Subscript && call->getNumArgs() == 2 ? call : nullptr;
}

// A packed vector is a structure here, and a vector to Apple's compiler.
void checkReferenced(Portability& group, const Expr& value) {
  const auto* subscript = asSubscript(value.IgnoreParenImpCasts());
  if (subscript && instanceOf(group, "packed_vec", subscript->getArg(0)->getType()))
    group.report(value.getBeginLoc(), "in Metal a vector element has no address; cast a pointer to the whole packed "
                                      "vector to one to its elements");
}

// A template's dead branch may have such an index, so only a literal in other code counts.
void checkIndex(Portability& group, const Expr& index, uint64_t length) {
  if (const auto* literal = dyn_cast<IntegerLiteral>(index.IgnoreParenImpCasts());
      literal && literal->getValue().uge(length))
    group.report(index.getBeginLoc(),
                 fmt::format("in Metal a constant index past the end is an error; the last is {}", length - 1));
}

void checkIndices(Portability& group, const Stmt& code) {
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&code))
    if (const auto* vector = subscript->getLHS()->getType()->getAs<VectorType>())
      checkIndex(group, *subscript->getRHS(), vector->getNumElements());
  if (const auto* subscript = asSubscript(&code))
    for (const StringRef name : {"matrix", "packed_vec"})
      if (const auto* record = instanceOf(group, name, subscript->getArg(0)->getType()))
        checkIndex(group, *subscript->getArg(1), record->getTemplateArgs()[1].getAsIntegral().getZExtValue());
}

bool narrows(Sema& sema, const Expr& value, QualType type) {
  const ImplicitConversionSequence conversion =
      sema.TryImplicitConversion(const_cast<Expr*>(&value), type, /*SuppressUserConversions=*/true,
                                 Sema::AllowedExplicit::None, /*InOverloadResolution=*/false, /*CStyle=*/false,
                                 /*AllowObjCWritebackConversion=*/false);
  if (!conversion.isStandard()) return false;
  APValue constant;
  QualType constantType;
  const NarrowingKind kind = conversion.Standard.getNarrowingKind(sema.Context, &value, constant, constantType);
  return kind != NK_Not_Narrowing && kind != NK_Dependent_Narrowing;
}

} // namespace

void checkComponents(Portability& group, const Stmt& code, bool isInInstance) {
  if (const auto* swizzle = dyn_cast<ExtVectorElementExpr>(&code)) {
    const StringRef name = swizzle->getAccessor().getName();
    if (name.find_first_not_of("xyzwrgba") != StringRef::npos)
      group.report(swizzle->getAccessorLoc(),
                   fmt::format("Metal has no component '.{}'; name components by xyzw or rgba", name.str()));
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(&code); unary && unary->getOpcode() == UO_AddrOf)
    checkReferenced(group, *unary->getSubExpr());
  if (const auto* statement = dyn_cast<DeclStmt>(&code))
    for (const Decl* declaration : statement->decls())
      if (const auto* variable = dyn_cast<VarDecl>(declaration);
          variable && variable->getInit() && variable->getType()->isLValueReferenceType() &&
          !variable->getType()->getPointeeType().isConstQualified())
        checkReferenced(group, *variable->getInit());
  if (!isInInstance) checkIndices(group, code);
}

} // namespace portability

void checkPortability(Portability& group, clang::Sema& sema, clang::QualType vector, const clang::Expr& part,
                      bool isInBraces) {
  const clang::QualType element = portability::elementOf(group, vector), from = part.getType().getUnqualifiedType();
  const clang::PrintingPolicy policy = sema.getPrintingPolicy();
  if (from->isVectorType() && !sema.Context.hasSameType(portability::elementOf(group, from), element))
    group.report(part.getBeginLoc(),
                 fmt::format("Metal makes '{}' only from vectors with its own element type; convert "
                             "this '{}' first",
                             vector.getAsString(policy), from.getAsString(policy)));
  else if (isInBraces && from->isArithmeticType() && portability::narrows(sema, part, element))
    group.report(
        part.getBeginLoc(),
        fmt::format("in Metal braces cannot narrow '{}' to '{}'; cast it, or write the constructor with parentheses",
                    from.getAsString(policy), element.getAsString(policy)));
}

} // namespace metalloid::frontend
