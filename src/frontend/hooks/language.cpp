// Metal's rules for address spaces and vectors, put into Clang's analysis and its code generator.
#include "frontend/declarations.hpp"
#include "frontend/emit.hpp"
#include "frontend/hooks/hook.hpp"
#include "frontend/limits.hpp"
#include "frontend/logic.hpp"
#include "frontend/shifts.hpp"
#include "frontend/tensors.hpp"
#include "frontend/vectors.hpp"
#include "ir/references.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/OperatorPrecedence.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/Module.h>

namespace clang::CodeGen {
class ABIInfo;
class CodeGenFunction;
class CodeGenModule;
class CodeGenTypes;
class ConstantEmitter;
} // namespace clang::CodeGen

namespace metalloid::frontend {
namespace hooks {

using namespace clang;

// The layout of the code generator's class of this name, whose header is not installed.
struct ConstantAddress {
  llvm::Value* pointer;
  llvm::Type* type;
  CharUnits alignment;
};

namespace {

// Turns on, for a moment, the rules of another language that Clang knows.
#define BORROW_LANGUAGE(options, Language, when)                                                                       \
  auto& borrowed = const_cast<LangOptions&>(options);                                                                  \
  const llvm::scope_exit giveBack([&, before = bool(borrowed.Language)] { borrowed.Language = before; });              \
  borrowed.Language |= (when)

BinaryOperatorKind binaryKind(tok::TokenKind token) {
  switch (token) {
  case tok::comma: return BO_Comma;
  case tok::equal: return BO_Assign;
  case tok::equalequal: return BO_EQ;
  case tok::exclaimequal: return BO_NE;
  case tok::less: return BO_LT;
  case tok::lessequal: return BO_LE;
  case tok::greater: return BO_GT;
  case tok::greaterequal: return BO_GE;
  case tok::ampamp: return BO_LAnd;
  case tok::pipepipe: return BO_LOr;
  // The rest are treated alike.
  default: return getBinOpPrecedence(token, true, true) == prec::Assignment ? BO_AddAssign : BO_Add;
  }
}

UnaryOperatorKind unaryKind(tok::TokenKind token) {
  switch (token) {
  case tok::plusplus: return UO_PreInc;
  case tok::minusminus: return UO_PreDec;
  case tok::exclaim: return UO_LNot;
  case tok::plus:
  case tok::minus:
  case tok::tilde: return UO_Plus;
  default: return UO_AddrOf;
  }
}

bool isDirect(const InitializationKind& kind) { return kind.getKind() == InitializationKind::IK_Direct; }

bool isThreadgroup(const VarDecl& variable) { return variable.getType().getAddressSpace() == LangAS::opencl_local; }

bool holdsBoolVectors(QualType type) { return type->getBaseElementTypeUnsafe()->isExtVectorBoolType(); }

} // namespace

// clang-format off

// Address spaces. The unqualified one holds the others, so that implicit members and the standard library serve all;
// checks.cpp refuses such conversions in the user's code.

HOOK("_ZN5clang10Qualifiers30isTargetAddressSpaceSupersetOfENS_6LangASES1_RKNS_10ASTContextE",
     bool, isSuperset, LangAS outer, LangAS /*inner*/, const ASTContext& /*context*/) {
  return outer == LangAS::Default;
}

HOOK("_ZN5clang4Sema20GetTypeForDeclaratorERNS_10DeclaratorE",
     TypeSourceInfo*, typeForDeclarator, Sema& sema, Declarator& declarator) {
  BORROW_LANGUAGE(sema.getLangOpts(), OpenCLCPlusPlus, prepareQualifiedMethod(sema, declarator));
  return adjustType(sema, declarator, real::typeForDeclarator(sema, declarator));
}

HOOK("_ZN5clang4Sema15ActOnDeclaratorEPNS_5ScopeERNS_10DeclaratorE",
     Decl*, declare, Sema& sema, Scope* scope, Declarator& declarator) {
  const bool isShared = declaresSharedLocal(sema, declarator);
  DeclSpec& specifiers = declarator.getMutableDeclSpec();
  const char* previous = nullptr;
  unsigned diagnostic = 0;
  if (isShared)
    specifiers.SetStorageClassSpec(sema, DeclSpec::SCS_static, specifiers.getBeginLoc(), previous, diagnostic,
                                   sema.getPrintingPolicy());
  Decl* declaration = real::declare(sema, scope, declarator);
  if (isShared) specifiers.ClearStorageClassSpecs();
  refuseUnsupportedLocal(sema, declaration);
  return declaration;
}

HOOK("_ZN5clang4Sema22ActOnUninitializedDeclEPNS_4DeclE",
     void, leaveUninitialized, Sema& sema, Decl* declaration) {
  if (isSmallEnough(sema, declaration, nullptr) && !staysUninitialized(sema, declaration))
    real::leaveUninitialized(sema, declaration);
}

HOOK("_ZN5clang4Sema27CXXCheckConditionalOperandsERNS_12ActionResultIPNS_4ExprELb1EEES5_S5_RNS_13ExprValueKindERNS_14ExprObjectKindENS_14SourceLocationE",
     QualType, checkConditional, Sema& sema, ExprResult& condition, ExprResult& left, ExprResult& right,
     ExprValueKind& valueKind, ExprObjectKind& objectKind, SourceLocation where) {
  unpackArms(sema, left, right);
  unifyArms(sema, left, right);
  if (!left.isUsable() || !right.isUsable()) return {};
  return real::checkConditional(sema, condition, left, right, valueKind, objectKind, where);
}

// A threadgroup variable is static to Clang, but its initializer is run by each thread that reaches it.

HOOK("_ZN5clang4Sema20AddInitializerToDeclEPNS_4DeclEPNS_4ExprEb",
     void, addInitializer, Sema& sema, Decl* declaration, Expr* value, bool isDirect) {
  if (!isSmallEnough(sema, declaration, value)) return;
  auto* variable = dyn_cast_or_null<VarDecl>(declaration);
  if (!variable || !isThreadgroup(*variable)) return real::addInitializer(sema, declaration, value, isDirect);
  // Clang refuses one while the variable is in that space.
  variable->setType(sema.Context.removeAddrSpaceQualType(variable->getType()));
  real::addInitializer(sema, declaration, value, isDirect);
  variable->setType(sema.Context.getAddrSpaceQualType(variable->getType(), LangAS::opencl_local));
}

HOOK("_ZN5clang7CodeGen15ConstantEmitter21tryEmitForInitializerERKNS_7VarDeclE",
     llvm::Constant*, constantValue, CodeGen::ConstantEmitter& emitter, const VarDecl& variable) {
  return isThreadgroup(variable) ? nullptr : real::constantValue(emitter, variable);
}

void initializeAlways(CodeGen::CodeGenFunction& function, const VarDecl& variable, llvm::GlobalVariable* memory, bool runs)
    asm("_ZN5clang7CodeGen15CodeGenFunction24EmitCXXGlobalVarDeclInitERKNS_7VarDeclEPN4llvm14GlobalVariableEb");

HOOK("_ZN5clang7CodeGen15CodeGenFunction18EmitCXXGuardedInitERKNS_7VarDeclEPN4llvm14GlobalVariableEb",
     void, initializeOnce, CodeGen::CodeGenFunction& function, const VarDecl& variable, llvm::GlobalVariable* memory,
     bool runs) {
  (isThreadgroup(variable) ? initializeAlways : real::initializeOnce)(function, variable, memory, runs);
}

// Each computed constant names its own function, so that only those that a kernel reaches are evaluated.
HOOK("_ZN5clang7CodeGen13CodeGenModule28EmitCXXGlobalVarDeclInitFuncEPKNS_7VarDeclEPN4llvm14GlobalVariableEb",
     void, emitInitializer, CodeGen::CodeGenModule& module, const VarDecl* variable, llvm::GlobalVariable* memory,
     bool runs) {
  llvm::Module& functions = *memory->getParent();
  const auto last = functions.empty() ? functions.end() : std::prev(functions.end());
  real::emitInitializer(module, variable, memory, runs);
  const auto made = last == functions.end() ? functions.begin() : std::next(last);
  if (runs && made != functions.end()) memory->addAttribute(ir::attribute::initializer, made->getName());
}

// An index may depend on function constants. kernels.cpp refuses an operand that has to be constant and is not.
HOOK("_ZN5clang4Sema20ConstantFoldAttrArgsERKNS_19AttributeCommonInfoEN4llvm15MutableArrayRefIPNS_4ExprEEE",
     bool, foldOperands, Sema& sema, const AttributeCommonInfo& attribute, MutableArrayRef<Expr*> operands) {
  const Expr* first = operands.empty() ? nullptr : operands.front();
  const bool isComputed = first && !first->isValueDependent() && first->getType()->isIntegralOrEnumerationType() &&
                          !first->containsErrors() && !first->isEvaluatable(sema.Context);
  return isComputed || real::foldOperands(sema, attribute, operands);
}

// A string is in the constant space, as in OpenCL.

HOOK("_ZN5clang4Sema18ActOnStringLiteralEN4llvm8ArrayRefINS_5TokenEEEPNS_5ScopeE",
     ExprResult, parsedString, Sema& sema, ArrayRef<Token> tokens, Scope* scope) {
  BORROW_LANGUAGE(sema.getLangOpts(), OpenCL, true);
  return real::parsedString(sema, tokens, scope);
}

HOOK("_ZN5clang7CodeGen13CodeGenModule34GetAddrOfConstantStringFromLiteralEPKNS_13StringLiteralEN4llvm9StringRefE",
     ConstantAddress, addressOfString, CodeGen::CodeGenModule& module, const StringLiteral* text, StringRef name) {
  BORROW_LANGUAGE(*generatedLanguage, OpenCL, text->getType().hasAddressSpace());
  return real::addressOfString(module, text, name);
}

// Operators on vectors, and shifts.

static ExprResult finishBinary(Sema& sema, ExprResult built) { return keepLogicComputed(sema, wrapShiftCount(sema, built)); }

HOOK("_ZN5clang4Sema10ActOnBinOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprES7_",
     ExprResult, parsedBinary, Sema& sema, Scope* scope, SourceLocation where, tok::TokenKind token, Expr* left,
     Expr* right) {
  if (const auto built = buildBinary(sema, where, binaryKind(token), left, right)) return *built;
  return finishBinary(sema, real::parsedBinary(sema, scope, where, token, left, right));
}

HOOK("_ZN5clang4Sema10BuildBinOpEPNS_5ScopeENS_14SourceLocationENS_18BinaryOperatorKindEPNS_4ExprES6_b",
     ExprResult, rebuiltBinary, Sema& sema, Scope* scope, SourceLocation where, BinaryOperatorKind kind, Expr* left,
     Expr* right, bool folds) {
  if (const auto built = buildBinary(sema, where, kind, left, right)) return *built;
  return finishBinary(sema, real::rebuiltBinary(sema, scope, where, kind, left, right, folds));
}

HOOK("_ZN5clang4Sema18CreateBuiltinBinOpENS_14SourceLocationENS_18BinaryOperatorKindEPNS_4ExprES4_b",
     ExprResult, builtinBinary, Sema& sema, SourceLocation where, BinaryOperatorKind kind, Expr* left, Expr* right,
     bool folds) {
  if (const auto built = buildBinary(sema, where, kind, left, right)) return *built;
  return finishBinary(sema, real::builtinBinary(sema, where, kind, left, right, folds));
}

HOOK("_ZN5clang4Sema12ActOnUnaryOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprEb",
     ExprResult, parsedPrefix, Sema& sema, Scope* scope, SourceLocation where, tok::TokenKind token, Expr* operand,
     bool afterAmpersand) {
  if (const auto built = buildUnary(sema, where, unaryKind(token), operand)) return *built;
  return real::parsedPrefix(sema, scope, where, token, operand, afterAmpersand);
}

HOOK("_ZN5clang4Sema19ActOnPostfixUnaryOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprE",
     ExprResult, parsedPostfix, Sema& sema, Scope* scope, SourceLocation where, tok::TokenKind token, Expr* operand) {
  if (const auto built = buildUnary(sema, where, token == tok::plusplus ? UO_PostInc : UO_PostDec, operand))
    return *built;
  return real::parsedPostfix(sema, scope, where, token, operand);
}

HOOK("_ZN5clang4Sema12BuildUnaryOpEPNS_5ScopeENS_14SourceLocationENS_17UnaryOperatorKindEPNS_4ExprEb",
     ExprResult, rebuiltUnary, Sema& sema, Scope* scope, SourceLocation where, UnaryOperatorKind kind, Expr* operand,
     bool afterAmpersand) {
  if (const auto built = buildUnary(sema, where, kind, operand)) return *built;
  return real::rebuiltUnary(sema, scope, where, kind, operand, afterAmpersand);
}

HOOK("_ZN5clang4Sema20CreateBuiltinUnaryOpENS_14SourceLocationENS_17UnaryOperatorKindEPNS_4ExprEb",
     ExprResult, builtinUnary, Sema& sema, SourceLocation where, UnaryOperatorKind kind, Expr* operand,
     bool afterAmpersand) {
  if (const auto built = buildUnary(sema, where, kind, operand)) return *built;
  return real::builtinUnary(sema, where, kind, operand, afterAmpersand);
}

// Constructors and casts of vectors. Clang plans an initialisation, and then performs it.

HOOK("_ZN5clang22InitializationSequenceC1ERNS_4SemaERKNS_17InitializedEntityERKNS_18InitializationKindEN4llvm15MutableArrayRefIPNS_4ExprEEEbb",
     void, planInitialization, InitializationSequence* plan, Sema& sema, const InitializedEntity& entity,
     const InitializationKind& kind, MultiExprArg arguments, bool inList, bool unavailableIsInvalid) {
  const bool isOurs = needsConstruction(entity.getType(), isDirect(kind), arguments);
  // A cast looks at the plan first, so it gets one that cannot fail. The next hook ignores it.
  if (isOurs && isDirect(kind))
    return real::planInitialization(plan, sema, entity, InitializationKind::CreateValue({}, {}, {}), {}, inList,
                                    unavailableIsInvalid);
  // A list inside a list is performed out of that hook's reach, so it is replaced here.
  if (isOurs && inList)
    if (const ExprResult built = construct(sema, entity.getType(), arguments); built.isUsable())
      arguments[0] = sema.ActOnParenExpr(arguments[0]->getBeginLoc(), arguments[0]->getEndLoc(), built.get()).get();
  real::planInitialization(plan, sema, entity, kind, arguments, inList, unavailableIsInvalid);
}

HOOK("_ZN5clang22InitializationSequence7PerformERNS_4SemaERKNS_17InitializedEntityERKNS_18InitializationKindEN4llvm15MutableArrayRefIPNS_4ExprEEEPNS_8QualTypeE",
     ExprResult, initialize, InitializationSequence* plan, Sema& sema, const InitializedEntity& entity,
     const InitializationKind& kind, MultiExprArg arguments, QualType* resultType) {
  if (needsConstruction(entity.getType(), isDirect(kind), arguments)) return construct(sema, entity.getType(), arguments);
  return real::initialize(plan, sema, entity, kind, arguments, resultType);
}

HOOK("_ZN5clang4Sema25PerformCopyInitializationERKNS_17InitializedEntityENS_14SourceLocationENS_12ActionResultIPNS_4ExprELb1EEEbb",
     ExprResult, copyInitialize, Sema& sema, const InitializedEntity& entity, SourceLocation where, ExprResult value,
     bool inList, bool allowExplicit) {
  if (Expr* argument = value.get(); value.isUsable() && needsConstruction(entity.getType(), false, argument))
    return construct(sema, entity.getType(), argument);
  return real::copyInitialize(sema, entity, where, value, inList, allowExplicit);
}

// Overload resolution passes a list in braces only to a class or an aggregate.
HOOK("_ZNK5clang4Type15isAggregateTypeEv",
     bool, isAggregate, const Type& type) {
  return type.isExtVectorType() || real::isAggregate(type);
}

// Clang would spread `true` as -1.
HOOK("_ZN5clang4Sema18prepareVectorSplatENS_8QualTypeEPNS_4ExprE",
     ExprResult, prepareSplat, Sema& sema, QualType vector, Expr* value) {
  return convertScalar(sema, value, vector->castAs<VectorType>()->getElementType());
}

// Packed vectors.

HOOK("_ZN5clang4Sema21ActOnMemberAccessExprEPNS_5ScopeEPNS_4ExprENS_14SourceLocationENS_3tok9TokenKindERNS_12CXXScopeSpecES5_RNS_13UnqualifiedIdEPNS_4DeclE",
     ExprResult, parsedMember, Sema& sema, Scope* scope, Expr* base, SourceLocation where, tok::TokenKind token,
     CXXScopeSpec& qualifier, SourceLocation templateKeyword, UnqualifiedId& member, Decl* implementation) {
  bool isArrow = token == tok::arrow;
  if (member.getKind() == UnqualifiedIdKind::IK_Identifier) base = swizzleBase(sema, base, isArrow, member.Identifier);
  return real::parsedMember(sema, scope, base, where, isArrow ? tok::arrow : tok::period, qualifier, templateKeyword,
                            member, implementation);
}

HOOK("_ZN5clang4Sema24BuildMemberReferenceExprEPNS_4ExprENS_8QualTypeENS_14SourceLocationEbRNS_12CXXScopeSpecES4_PNS_9NamedDeclERKNS_19DeclarationNameInfoEPKNS_24TemplateArgumentListInfoEPKNS_5ScopeEPNS0_26ActOnMemberAccessExtraArgsE",
     ExprResult, rebuiltMember, Sema& sema, Expr* base, QualType baseType, SourceLocation where, bool isArrow,
     CXXScopeSpec& qualifier, SourceLocation templateKeyword, NamedDecl* firstQualifier, const DeclarationNameInfo& name,
     const TemplateArgumentListInfo* templateArguments, const Scope* scope, Sema::ActOnMemberAccessExtraArgs* extra) {
  Expr* vector = swizzleBase(sema, base, isArrow, name.getName().getAsIdentifierInfo());
  return real::rebuiltMember(sema, vector, vector == base ? baseType : vector->getType(), where, isArrow, qualifier,
                             templateKeyword, firstQualifier, name, templateArguments, scope, extra);
}

HOOK("_ZN5clang4Sema23BuildOverloadedCallExprEPNS_5ScopeEPNS_4ExprEPNS_20UnresolvedLookupExprENS_14SourceLocationEN4llvm15MutableArrayRefIS4_EES7_S4_bb",
     ExprResult, overloadedCall, Sema& sema, Scope* scope, Expr* callee, UnresolvedLookupExpr* overloads,
     SourceLocation open, MultiExprArg arguments, SourceLocation close, Expr* configuration, bool correctsTypos,
     bool addressIsTaken) {
  adaptArguments(sema, scope, callee, overloads, arguments);
  return real::overloadedCall(sema, scope, callee, overloads, open, arguments, close, configuration, correctsTypos,
                              addressIsTaken);
}

// A vector of bools takes a byte for each, not a bit. HLSL has that rule too.

HOOK("_ZNK5clang4Type22isPackedVectorBoolTypeERKNS_10ASTContextE",
     bool, isBitVector, const Type& /*type*/, const ASTContext& /*context*/) {
  return false;
}

HOOK("_ZN5clang7CodeGen12CodeGenTypes11ConvertTypeENS_8QualTypeE",
     llvm::Type*, valueType, CodeGen::CodeGenTypes& types, QualType type) {
  BORROW_LANGUAGE(*generatedLanguage, HLSL, holdsBoolVectors(type));
  return real::valueType(types, type);
}

HOOK("_ZN5clang7CodeGen12CodeGenTypes17ConvertTypeForMemENS_8QualTypeE",
     llvm::Type*, memoryType, CodeGen::CodeGenTypes& types, QualType type) {
  BORROW_LANGUAGE(*generatedLanguage, HLSL, holdsBoolVectors(type));
  return real::memoryType(types, type);
}

HOOK("_ZN5clang7CodeGen12CodeGenTypes23convertTypeForLoadStoreENS_8QualTypeEPN4llvm4TypeE",
     llvm::Type*, accessType, CodeGen::CodeGenTypes& types, QualType type, llvm::Type* value) {
  BORROW_LANGUAGE(*generatedLanguage, HLSL, holdsBoolVectors(type));
  return real::accessType(types, type, value);
}

// Clang would widen the bools of a constexpr local twice. Without a constant, it runs the initializer.
HOOK("_ZN5clang7CodeGen15ConstantEmitter29tryEmitAbstractForInitializerERKNS_7VarDeclE",
     llvm::Constant*, localValue, CodeGen::ConstantEmitter& emitter, const VarDecl& variable) {
  return variable.getType()->isExtVectorBoolType() ? nullptr : real::localValue(emitter, variable);
}

// Clang moves three components as four, but then forgets the fourth when it widens bools to bytes.
HOOK("_ZNK5clang7CodeGen7ABIInfo26getOptimalVectorMemoryTypeEPN4llvm15FixedVectorTypeERKNS_11LangOptionsE",
     llvm::FixedVectorType*, movedType, const CodeGen::ABIInfo& abi, llvm::FixedVectorType* type,
     const LangOptions& options) {
  return type->getScalarSizeInBits() <= 8 ? type : real::movedType(abi, type, options);
}

// Tensors. An operation's descriptor is a structure that is a template's argument, as in C++20.

HOOK("_ZN5clang4Sema29ActOnNonTypeTemplateParameterEPNS_5ScopeERNS_10DeclaratorEjjNS_14SourceLocationEPNS_4ExprE",
     NamedDecl*, parsedValueParameter, Sema& sema, Scope* scope, Declarator& declarator, unsigned depth,
     unsigned position, SourceLocation equals, Expr* fallback) {
  BORROW_LANGUAGE(sema.getLangOpts(), CPlusPlus20, true);
  return real::parsedValueParameter(sema, scope, declarator, depth, position, equals, fallback);
}

HOOK("_ZN5clang4Sema33CheckNonTypeTemplateParameterTypeERPNS_14TypeSourceInfoENS_14SourceLocationE",
     QualType, rebuiltValueParameter, Sema& sema, TypeSourceInfo*& type, SourceLocation where) {
  BORROW_LANGUAGE(sema.getLangOpts(), CPlusPlus20, true);
  return real::rebuiltValueParameter(sema, type, where);
}

// C++20 would also want the destructor to be constexpr, which C++17 never makes it.
HOOK("_ZNK5clang4Type16isStructuralTypeEv",
     bool, isStructural, const Type& type) {
  const CXXRecordDecl* record = type.getAsCXXRecordDecl();
  if (!record) return real::isStructural(type);
  BORROW_LANGUAGE(record->getASTContext().getLangOpts(), CPlusPlus20, false);
  borrowed.CPlusPlus20 = false;
  return real::isStructural(type);
}

HOOK("_ZN5clang4Sema23ActOnArraySubscriptExprEPNS_5ScopeEPNS_4ExprENS_14SourceLocationEN4llvm15MutableArrayRefIS4_EES5_",
     ExprResult, subscript, Sema& sema, Scope* scope, Expr* base, SourceLocation open, MultiExprArg indices,
     SourceLocation close) {
  if (base && indices.size() == 1 && indices[0] && tensorOf(base->getType())) indices[0] = asIndexList(sema, indices[0]);
  return real::subscript(sema, scope, base, open, indices, close);
}

// clang-format on

} // namespace hooks

clang::ExprResult clangsBinary(clang::Sema& sema, clang::SourceLocation where, clang::BinaryOperatorKind kind,
                               clang::Expr* left, clang::Expr* right) {
  return hooks::real::builtinBinary(sema, where, kind, left, right, false);
}

clang::ExprResult clangsUnary(clang::Sema& sema, clang::SourceLocation where, clang::UnaryOperatorKind kind,
                              clang::Expr* operand) {
  return hooks::real::builtinUnary(sema, where, kind, operand, false);
}

} // namespace metalloid::frontend
