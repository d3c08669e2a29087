// Where Clang makes what may grow without bound. frontend/growth.hpp has the limits.
#include "frontend/hooks/hook.hpp"
#include "frontend/session.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

namespace clang::interp {
class State;
}

namespace metalloid::frontend::hooks {

using namespace clang;

namespace {

GrowthLimits& growth() { return Session::current()->growth(); }

} // namespace

// clang-format off

// Clang takes quadratic time to quote a text, so it is given a piece at a time. A piece does not end inside a line end.
HOOK("_ZN5clang5Lexer9StringifyB5cxx11EN4llvm9StringRefEb",
     std::string, quoteText, StringRef text, bool isCharacter) {
  std::string quoted;
  while (!text.empty()) {
    const StringRef piece = text.take_front(text.find_first_not_of("\r\n", 128));
    quoted += real::quoteText(piece, isCharacter);
    text = text.drop_front(piece.size());
  }
  return quoted;
}

// Types.

HOOK("_ZN5clang31ClassTemplateSpecializationDecl6CreateERNS_10ASTContextENS_11TagTypeKindEPNS_11DeclContextENS_14SourceLocationES6_PNS_17ClassTemplateDeclEN4llvm8ArrayRefINS_16TemplateArgumentEEEbPS0_",
     ClassTemplateSpecializationDecl*, makeInstance, ASTContext& context, TagTypeKind kind, DeclContext* scope,
     SourceLocation start, SourceLocation where, ClassTemplateDecl* pattern, ArrayRef<TemplateArgument> arguments,
     bool matchesPack, ClassTemplateSpecializationDecl* previous) {
  growth().checkArguments(arguments);
  return real::makeInstance(context, kind, scope, start, where, pattern, arguments, matchesPack, previous);
}

HOOK("_ZNK5clang10ASTContext23getFunctionTypeInternalENS_8QualTypeEN4llvm8ArrayRefIS1_EERKNS_17FunctionProtoType12ExtProtoInfoEb",
     QualType, makeSignature, const ASTContext& context, QualType result, ArrayRef<QualType> parameters,
     const FunctionProtoType::ExtProtoInfo& extras, bool isCanonical) {
  growth().checkSignature(result, parameters);
  return real::makeSignature(context, result, parameters, extras, isCanonical);
}

HOOK("_ZNK5clang10ASTContext16getExtVectorTypeENS_8QualTypeEj",
     QualType, makeVectorType, const ASTContext& context, QualType element, unsigned length) {
  growth().checkVectorLength(length);
  return real::makeVectorType(context, element, length);
}

HOOK("_ZN5clang10RecordDecl18completeDefinitionEv",
     void, completeClass, RecordDecl& record) {
  growth().checkMembers(record);
  real::completeClass(record);
}

HOOK("_ZN5clang4Sema32DefineImplicitDefaultConstructorENS_14SourceLocationEPNS_18CXXConstructorDeclE",
     void, defineConstructor, Sema& sema, SourceLocation where, CXXConstructorDecl* constructor) {
  if (!constructor->isTrivial()) growth().checkConstruction(*constructor->getParent());
  real::defineConstructor(sema, where, constructor);
}

HOOK("_ZN5clang4Sema29getTrivialTemplateArgumentLocERKNS_16TemplateArgumentENS_8QualTypeENS_14SourceLocationEPNS_9NamedDeclE",
     TemplateArgumentLoc, makeArgument, Sema& sema, const TemplateArgument& argument, QualType type,
     SourceLocation where, NamedDecl* parameter) {
  growth().noteArgument(argument);
  return real::makeArgument(sema, argument, type, where, parameter);
}

// Expressions.

HOOK("_ZN5clang17CXXDefaultArgExpr6CreateERKNS_10ASTContextENS_14SourceLocationEPNS_11ParmVarDeclEPNS_4ExprEPNS_11DeclContextE",
     CXXDefaultArgExpr*, useDefaultArgument, const ASTContext& context, SourceLocation where, ParmVarDecl* parameter,
     Expr* rewritten, DeclContext* scope) {
  growth().checkDefault(parameter->getInit());
  return real::useDefaultArgument(context, where, parameter, rewritten, scope);
}

HOOK("_ZN5clang18CXXDefaultInitExpr6CreateERKNS_10ASTContextENS_14SourceLocationEPNS_9FieldDeclEPNS_11DeclContextEPNS_4ExprE",
     CXXDefaultInitExpr*, useMemberInitializer, const ASTContext& context, SourceLocation where, FieldDecl* member,
     DeclContext* scope, Expr* rewritten) {
  growth().checkDefault(member->getInClassInitializer());
  return real::useMemberInitializer(context, where, member, scope, rewritten);
}

HOOK("_ZN5clang12InitListExpr11resizeInitsERKNS_10ASTContextEj",
     void, lengthenList, InitListExpr& list, const ASTContext& context, unsigned length) {
  growth().checkListLength(length);
  real::lengthenList(list, context, length);
}

// Constants. Clang counts the statements that it evaluates, but one statement may copy a whole array.

HOOK("_ZN5clang7APValue9MakeArrayEjj",
     void, makeArray, APValue& value, unsigned initialized, unsigned length) {
  growth().countArray(initialized);
  real::makeArray(value, initialized, length);
}

HOOK("_ZN5clang7APValue10StructDataC1Ejj",
     void, makeStructure, void* data, unsigned bases, unsigned members) {
  growth().countElements(bases + members);
  real::makeStructure(data, bases, members);
}

HOOK("_ZN5clang7APValueaSERKS0_",
     APValue&, assignValue, APValue& target, const APValue& value) {
  growth().countCopy(value);
  return real::assignValue(target, value);
}

// Clang's count of statements starts anew with each expression, and is out of reach. Calls and values stand for it.

HOOK("_ZNK5clang12FunctionDecl7getBodyERPKS0_",
     Stmt*, findBody, const FunctionDecl& function, const FunctionDecl*& definition) {
  growth().countCall();
  return real::findBody(function, definition);
}

HOOK("_ZN5clang7APValueaSEOS0_",
     APValue&, moveValue, APValue& target, APValue&& value) {
  growth().countOperations(1);
  return real::moveValue(target, std::move(value));
}

HOOK("_ZN5clang6interp5StateD2Ev",
     void, endEvaluation, interp::State& state) {
  growth().endEvaluation();
  real::endEvaluation(state);
}

// clang-format on

} // namespace metalloid::frontend::hooks
