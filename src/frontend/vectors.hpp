// Where Metal's rules for vectors, packed vectors and bfloat differ from Clang's. Each result is made of ordinary
// nodes, and comes out the same when a template's instantiation builds it a second time.
#pragma once

#include <clang/Sema/Initialization.h>
#include <clang/Sema/Sema.h>

namespace metalloid::frontend {

// The expression, if Clang would get it wrong. If not, the operands are left ready for Clang.
std::optional<clang::ExprResult> buildBinary(clang::Sema& sema, clang::SourceLocation where,
                                             clang::BinaryOperatorKind kind, clang::Expr*& left, clang::Expr*& right);
std::optional<clang::ExprResult> buildUnary(clang::Sema& sema, clang::SourceLocation where,
                                            clang::UnaryOperatorKind kind, clang::Expr*& operand);

// For the arms of a conditional, unless both are packed alike.
void unpackArms(clang::Sema& sema, clang::ExprResult& left, clang::ExprResult& right);

// Whether an initialisation or a cast is one for `construct`: a vector from parts or from another kind of vector, or
// one 16-bit float from the other.
bool needsConstruction(clang::QualType type, bool isDirect, clang::MultiExprArg arguments);
clang::ExprResult construct(clang::Sema& sema, clang::QualType type, clang::MultiExprArg arguments);

clang::ExprResult convertScalar(clang::Sema& sema, clang::Expr* value, clang::QualType type);

// The vector to take the swizzle from, if `member` is one of a packed vector; else `base`.
clang::Expr* swizzleBase(clang::Sema& sema, clang::Expr* base, bool& isArrow, const clang::IdentifierInfo* member);

// Where a call matches no overload or several, unpacks its packed arguments and widens its bfloats.
void adaptArguments(clang::Sema& sema, clang::Scope* scope, clang::Expr* callee, clang::UnresolvedLookupExpr* overloads,
                    clang::MultiExprArg arguments);

// Clang's own operators, with no hook before them.
clang::ExprResult clangsBinary(clang::Sema& sema, clang::SourceLocation where, clang::BinaryOperatorKind kind,
                               clang::Expr* left, clang::Expr* right);
clang::ExprResult clangsUnary(clang::Sema& sema, clang::SourceLocation where, clang::UnaryOperatorKind kind,
                              clang::Expr* operand);

} // namespace metalloid::frontend
