#include "frontend/vectors.hpp"

#include "frontend/session.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/DiagnosticSema.h>

namespace metalloid::frontend {
namespace {

using namespace clang;

const ExtVectorType* asVector(QualType type) { return type->getAs<ExtVectorType>(); }

// The vector with the elements of a packed vector; null for any other type.
QualType unpackedType(QualType type) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!record || !record->getIdentifier() || record->getName() != "packed_vec") return {};
  const ASTContext& context = record->getASTContext();
  if (!context.getSourceManager().isInSystemHeader(record->getSpecializedTemplate()->getLocation())) return {};
  const TemplateArgumentList& arguments = record->getTemplateArgs();
  return context.getExtVectorType(arguments[0].getAsType(), arguments[1].getAsIntegral().getZExtValue());
}

bool isPacked(const Expr* value) { return !unpackedType(value->getType()).isNull(); }

// Clang converts neither of half and bfloat to the other.
bool areRivals(QualType a, QualType b) {
  return (a->isFloat16Type() && b->isBFloat16Type()) || (a->isBFloat16Type() && b->isFloat16Type());
}

ExprResult castTo(Sema& sema, tok::TokenKind cast, Expr* value, QualType type) {
  const SourceLocation where = value->getBeginLoc();
  return sema.BuildCXXNamedCast(where, cast, sema.Context.getTrivialTypeSourceInfo(type, where), value, {where, where},
                                value->getSourceRange());
}

Expr* widen(Sema& sema, Expr* value) { return castTo(sema, tok::kw_static_cast, value, sema.Context.FloatTy).get(); }

// The cast is explicit because an instantiation drops the implicit ones before it builds an expression again.
Expr* unpack(Sema& sema, Expr* value) {
  const QualType type = unpackedType(value->getType());
  if (type.isNull()) return value;
  const ExprResult result = castTo(sema, tok::kw_static_cast, value, type);
  return result.isUsable() ? result.get() : value;
}

// Converts a scalar, or each element of a vector.
ExprResult convertElements(Sema& sema, ExprResult from, QualType element) {
  if (!from.isUsable()) return ExprError();
  const ExtVectorType* vector = asVector(from.get()->getType());
  if (!vector) return castTo(sema, tok::kw_static_cast, from.get(), element);
  from = sema.DefaultLvalueConversion(from.get());
  if (!from.isUsable() || sema.Context.hasSameUnqualifiedType(vector->getElementType(), element)) return from;
  if (areRivals(vector->getElementType(), element)) from = convertElements(sema, from, sema.Context.FloatTy);
  Expr* value = from.get();
  const QualType type = sema.Context.getExtVectorType(element, vector->getNumElements());
  return sema.ConvertVectorExpr(value, sema.Context.getTrivialTypeSourceInfo(type, value->getBeginLoc()),
                                value->getBeginLoc(), value->getEndLoc());
}

// A scalar beside a vector takes the type of its elements. Clang does that but for these two kinds.
bool matchScalar(Sema& sema, Expr*& scalar, const Expr* beside) {
  const ExtVectorType* vector = asVector(beside->getType());
  const QualType type = scalar->getType();
  if (vector &&
      (type->isUnscopedEnumerationType() || (type->isRealFloatingType() && vector->getElementType()->isIntegerType())))
    scalar = castTo(sema, tok::kw_static_cast, scalar, vector->getElementType()).get();
  return scalar != nullptr;
}

// Whether the user could have overloaded an operator for this operand.
bool isOverloadable(const Expr* operand) { return operand->getType()->isRecordType() && !isPacked(operand); }

InitListExpr* asList(MultiExprArg arguments) {
  return arguments.size() == 1 ? dyn_cast<InitListExpr>(arguments[0]) : nullptr;
}

bool isPart(const Expr* part) {
  const QualType type = part->getType();
  return !part->isTypeDependent() && !isa<InitListExpr, DesignatedInitExpr>(part) &&
         (type->isArithmeticType() || type->isEnumeralType() || type->isExtVectorType() || type->isRecordType());
}

bool isVectorLike(const Expr* value) { return asVector(value->getType()) || isPacked(value); }

bool isSwizzle(StringRef name) {
  return name.size() <= 4 &&
         (name.find_first_not_of("xyzw") == StringRef::npos || name.find_first_not_of("rgba") == StringRef::npos);
}

} // namespace

ExprResult convertScalar(Sema& sema, Expr* value, QualType type) {
  if (!value->getType()->isArithmeticType()) return castTo(sema, tok::kw_static_cast, value, type);
  ExprResult result = sema.DefaultLvalueConversion(areRivals(value->getType(), type) ? widen(sema, value) : value);
  if (!result.isUsable()) return ExprError();
  const CastKind kind = sema.PrepareScalarCast(result, type);
  return sema.ImpCastExprToType(result.get(), type, kind);
}

std::optional<ExprResult> buildBinary(Sema& sema, SourceLocation where, BinaryOperatorKind kind, Expr*& left,
                                      Expr*& right) {
  if (!left || !right || kind == BO_Comma || left->isTypeDependent() || right->isTypeDependent()) return {};
  if (isOverloadable(left) || isOverloadable(right)) return {};
  const bool assigns = BinaryOperator::isAssignmentOp(kind);
  if (assigns && isPacked(left)) return {};
  left = unpack(sema, left);
  right = unpack(sema, right);
  if (kind != BO_Assign && !BinaryOperator::isLogicalOp(kind) && areRivals(left->getType(), right->getType())) {
    ExprResult a = left, b = right;
    sema.InvalidOperands(where, a, b);
    return ExprError();
  }
  if (!asVector(left->getType()) && !asVector(right->getType())) return {};

  if (!BinaryOperator::isLogicalOp(kind) &&
      !(matchScalar(sema, right, left) && (assigns || matchScalar(sema, left, right))))
    return ExprError();

  const QualType boolean = sema.Context.BoolTy;
  if (BinaryOperator::isComparisonOp(kind))
    return convertElements(sema, clangsBinary(sema, where, kind, left, right), boolean);
  if (!BinaryOperator::isLogicalOp(kind)) return {};
  const ExprResult a = convertElements(sema, left, boolean), b = convertElements(sema, right, boolean);
  if (!a.isUsable() || !b.isUsable()) return ExprError();
  // Through uchar, as Clang has no operator between a bool and a vector of them.
  const QualType byte = sema.Context.UnsignedCharTy;
  return convertElements(sema,
                         clangsBinary(sema, where, kind == BO_LAnd ? BO_And : BO_Or,
                                      convertElements(sema, a, byte).get(), convertElements(sema, b, byte).get()),
                         boolean);
}

std::optional<ExprResult> buildUnary(Sema& sema, SourceLocation where, UnaryOperatorKind kind, Expr*& operand) {
  if (!operand || operand->isTypeDependent()) return {};
  if (UnaryOperator::isArithmeticOp(kind)) operand = unpack(sema, operand);
  if (!asVector(operand->getType())) return {};
  if (kind == UO_LNot) return convertElements(sema, clangsUnary(sema, where, kind, operand), sema.Context.BoolTy);
  if (!UnaryOperator::isIncrementDecrementOp(kind)) return {};
  // Clang can generate these, but does not accept them. What can be added to can be incremented.
  const ExprResult added = clangsBinary(sema, where, BO_AddAssign, operand, sema.ActOnIntegerConstant(where, 1).get());
  if (!added.isUsable()) return ExprError();
  return UnaryOperator::Create(sema.Context, operand, kind, operand->getType().getUnqualifiedType(), VK_PRValue,
                               OK_Ordinary, where, /*CanOverflow=*/false, sema.CurFPFeatureOverrides());
}

void unpackArms(Sema& sema, ExprResult& left, ExprResult& right) {
  if (sema.Context.hasSameUnqualifiedType(left.get()->getType(), right.get()->getType())) return;
  for (ExprResult* arm : {&left, &right}) *arm = unpack(sema, arm->get());
}

bool needsConstruction(QualType type, bool isDirect, MultiExprArg arguments) {
  if (type.isNull() || type->isDependentType() || !(asVector(type) || type->isRealFloatingType())) return false;
  const InitListExpr* list = asList(arguments);
  const ArrayRef<Expr*> parts = list ? list->inits() : arguments;
  if (parts.empty() || !(list || isDirect) || !llvm::all_of(parts, isPart)) return false;
  if (!asVector(type)) return parts.size() == 1 && areRivals(type, parts[0]->getType());
  if (parts.size() > 1) return true;
  if (!isVectorLike(parts[0])) return list && !parts[0]->getType()->isRecordType();
  const QualType from = isPacked(parts[0]) && !list ? unpackedType(parts[0]->getType()) : parts[0]->getType();
  return from->getCanonicalTypeUnqualified() != type->getCanonicalTypeUnqualified();
}

ExprResult construct(Sema& sema, QualType type, MultiExprArg arguments) {
  type = type.getUnqualifiedType();
  const InitListExpr* list = asList(arguments);
  const ArrayRef<Expr*> parts = list ? list->inits() : arguments;
  const ExtVectorType* vector = asVector(type);
  if (!vector) return castTo(sema, tok::kw_static_cast, widen(sema, parts[0]), type);

  // A template's instance finds the list that was made below, which has no braces.
  const bool isInBraces = list && list->getLBraceLoc() != parts[0]->getBeginLoc();
  SmallVector<Expr*, 4> converted;
  unsigned count = 0;
  for (Expr* part : parts) {
    part = unpack(sema, part);
    if ((list || parts.size() > 1) && !sema.isSFINAEContext())
      checkPortability(Session::current()->portability(), sema, type, *part, isInBraces);
    const ExtVectorType* run = asVector(part->getType());
    count += run ? run->getNumElements() : 1;
    const QualType element = vector->getElementType();
    const ExprResult result = run ? convertElements(sema, part, element) : convertScalar(sema, part, element);
    if (!result.isUsable()) return ExprError();
    // The code generator has a short cut for a bare swizzle, which does not hold for every element type.
    converted.push_back(new (sema.Context) ParenExpr(part->getBeginLoc(), part->getEndLoc(), result.get()));
  }
  const SourceRange range(arguments.front()->getBeginLoc(), arguments.back()->getEndLoc());
  // A list in braces is filled with zeros.
  if (count > vector->getNumElements() || (count < vector->getNumElements() && !list)) {
    sema.Diag(range.getBegin(), diag::err_vector_incorrect_num_elements)
        << (count < vector->getNumElements()) << vector->getNumElements() << count << /*initialization*/ 0 << range;
    return ExprError();
  }
  if (parts.size() == 1 && count == vector->getNumElements() && isVectorLike(parts[0])) return converted[0];
  auto* result = new (sema.Context) InitListExpr(sema.Context, range.getBegin(), converted, range.getEnd());
  result->setType(type);
  return result;
}

Expr* swizzleBase(Sema& sema, Expr* base, bool& isArrow, const IdentifierInfo* member) {
  if (!base || !member || !isSwizzle(member->getName()) || base->isTypeDependent()) return base;
  const QualType packed = isArrow ? base->getType()->getPointeeType() : base->getType();
  if (packed.isNull() || unpackedType(packed).isNull()) return base;
  if (std::exchange(isArrow, false)) base = clangsUnary(sema, base->getBeginLoc(), UO_Deref, base).get();
  if (!base->isLValue() || packed.isConstQualified()) return unpack(sema, base);
  // The cast keeps the alignment of its operand, and a swizzle touches no padding.
  const QualType view = sema.Context.getQualifiedType(unpackedType(packed), packed.getQualifiers());
  const ExprResult result = castTo(sema, tok::kw_reinterpret_cast, base, sema.Context.getLValueReferenceType(view));
  return result.isUsable() ? result.get() : base;
}

void adaptArguments(Sema& sema, Scope* scope, Expr* callee, UnresolvedLookupExpr* overloads, MultiExprArg arguments) {
  const auto isBFloat = [](const Expr* argument) { return argument->getType()->isBFloat16Type(); };
  if (Expr::hasAnyTypeDependentArguments(arguments) ||
      !(llvm::any_of(arguments, isPacked) || llvm::any_of(arguments, isBFloat)))
    return;
  OverloadCandidateSet candidates(callee->getExprLoc(), OverloadCandidateSet::CSK_Normal);
  ExprResult ignored;
  if (sema.buildOverloadedCallSet(scope, callee, overloads, arguments, callee->getEndLoc(), &candidates, &ignored))
    return;
  OverloadCandidateSet::iterator best = nullptr;
  const OverloadingResult outcome = candidates.BestViableFunction(sema, callee->getBeginLoc(), best);
  if (outcome == OR_Success) return;
  // Metal converts no float to a bfloat, so there a call with one of each is not ambiguous, as it is to Clang.
  for (Expr*& argument : arguments)
    argument = isBFloat(argument) && outcome == OR_Ambiguous ? widen(sema, argument) : unpack(sema, argument);
}

} // namespace metalloid::frontend
