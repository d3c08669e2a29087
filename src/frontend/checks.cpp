#include "frontend/checks.hpp"

#include "frontend/attributes.hpp"
#include "frontend/declarations.hpp"
#include "frontend/diagnose.hpp"
#include "frontend/unsupported.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/Builtins.h>

namespace metalloid::frontend {
namespace {

using namespace clang;

std::string_view spaceName(LangAS space) {
  switch (space) {
  case LangAS::opencl_global: return "device";
  case LangAS::opencl_local: return "threadgroup";
  case LangAS::opencl_constant: return "constant";
  default: return "thread";
  }
}

bool isEntryPoint(const FunctionDecl& function) {
  if (function.getTemplateSpecializationKind() == TSK_ImplicitInstantiation) return false;
  if (!function.hasSkippedBody())
    return function.doesThisDeclarationHaveABody() && findAttribute(function, kernelAttribute);
  const auto unsupported = findUnsupported(function);
  return findAttribute(function, kernelAttribute) || (unsupported && unsupported->isStage);
}

// One that is defined counts at its definition. One that is only used must come from another library.
bool isVisible(const FunctionDecl& function) {
  return (findAttribute(function, visibleAttribute) || findAttribute(function, stitchableAttribute)) &&
         function.getTemplateSpecializationKind() != TSK_ImplicitInstantiation && !isa<CXXMethodDecl>(function) &&
         (function.doesThisDeclarationHaveABody() || (!function.isDefined() && function.isUsed())) &&
         !findUnsupported(function);
}

// Clang has these for every target, but they need a host's stack or library.
constexpr unsigned foreignBuiltins[] = {Builtin::BI__builtin_printf, Builtin::BI__builtin_alloca,
                                        Builtin::BI__builtin_va_start};

class Checker : public DynamicRecursiveASTVisitor {
public:
  Checker(ASTContext& context, const ThreadSigils& sigils) : context_(context), sigils_(sigils) {
    ShouldWalkTypesOfTypeLocs = false;
  }

  Annotated found;

  // A template is checked through its instantiations, which arrive as declarations of their own.
  bool TraverseDecl(Decl* declaration) override {
    if (!declaration || declaration->isTemplated() || isStandard(declaration) || !seen_.insert(declaration).second)
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitDecl(Decl* declaration) override {
    if (declaration->hasAttr<AnnotateAttr>()) found.all.push_back(declaration);
    return true;
  }

  bool VisitDeclaratorDecl(DeclaratorDecl* declaration) override {
    if (declaration->isImplicit() || !declaration->getTypeSourceInfo()) return true;
    const TypeLoc written = declaration->getTypeSourceInfo()->getTypeLoc();
    const auto function = written.getAsAdjusted<FunctionTypeLoc>();
    requireSpace(function ? function.getReturnLoc() : written);
    return true;
  }

  bool VisitExplicitCastExpr(ExplicitCastExpr* cast) override {
    if (!isCompilers(cast)) requireSpace(cast->getTypeInfoAsWritten()->getTypeLoc());
    return true;
  }

  bool VisitFunctionDecl(FunctionDecl* function) override {
    if (isEntryPoint(*function)) found.entryPoints.push_back(function);
    if (isVisible(*function)) found.visibleFunctions.push_back(function);
    for (ParmVarDecl* parameter : function->parameters()) VisitDecl(parameter);
    return true;
  }

  bool VisitVarDecl(VarDecl* variable) override {
    if (isProgramInput(*variable)) {
      found.programInputs.push_back(variable);
      if (variable->hasInit())
        refuse(variable->getLocation(), "a built-in value or a binding cannot have an initializer");
      if (builtinOf(*variable) || variable->getType()->isReferenceType()) return true;
    } else if (!isa<ParmVarDecl>(variable)) {
      refuseMisplacedAttributes(*variable);
    }
    const LangAS space = variable->getType().getAddressSpace();
    if (!variable->hasGlobalStorage() || (space == LangAS::opencl_local && variable->isStaticLocal())) return true;
    if (findAttribute(*variable, functionConstantAttribute)) {
      found.functionConstants.push_back(variable);
      if (variable->hasInit()) refuse(variable->getLocation(), "a function constant cannot have an initializer");
      if (space != LangAS::opencl_constant)
        refuse(variable->getLocation(), "a function constant must be in the constant address space");
    } else if (space != LangAS::opencl_constant &&
               (space != LangAS::Default || !variable->getType().isConstant(context_))) {
      refuse(variable->getLocation(), variable->isStaticLocal() && space != LangAS::Default
                                          ? "a variable in a function cannot be in the device address space"
                                          : "a program scope or static variable must be in the constant address space");
    } else if (variable->isStaticLocal() && variable->hasInit() && !variable->hasConstantInitialization()) {
      refuse(variable->getLocation(), "a static or constant variable in a function needs a constant initializer");
    }
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr* name) override {
    const auto* function = dyn_cast<FunctionDecl>(name->getDecl());
    if (const auto* variable = dyn_cast<VarDecl>(name->getDecl());
        variable && variable->isFileVarDecl() && isMarkedUnsupported(*variable) && !variable->hasInit())
      refuse(name->getLocation(), findUnsupported(*variable)->message());
    if (const auto unsupported = function && function->hasSkippedBody() ? findUnsupported(*function) : std::nullopt)
      refuse(name->getLocation(), unsupported->message());
    return true;
  }

  bool VisitCallExpr(CallExpr* call) override {
    if (llvm::is_contained(foreignBuiltins, call->getBuiltinCallee()))
      refuse(call->getRParenLoc(),
             fmt::format("'{}' is not supported in Metal", call->getDirectCallee()->getNameAsString()));
    if (!servesAllSpaces(call->getDirectCallee())) return true;
    for (const Expr* argument : call->arguments()) allowConversion(argument);
    if (const auto* member = dyn_cast<CXXMemberCallExpr>(call)) allowConversion(member->getImplicitObjectArgument());
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr* construction) override {
    if (servesAllSpaces(construction->getConstructor()))
      for (const Expr* argument : construction->arguments()) allowConversion(argument);
    return true;
  }

  bool VisitConditionalOperator(ConditionalOperator* choice) override {
    if (choice->getCond()->getType()->isVectorType())
      refuse(choice->getQuestionLoc(), "the condition of '?:' must be a scalar; use select() for vectors");
    if (choice->getType()->isPointerType()) return true;
    allowConversion(choice->getTrueExpr());
    allowConversion(choice->getFalseExpr());
    return true;
  }

  bool VisitCastExpr(CastExpr* cast) override {
    const CastKind kind = cast->getCastKind();
    if ((kind != CK_AddressSpaceConversion && kind != CK_LValueBitCast) || allowed_.contains(cast)) return true;
    const auto spaceOf = [&](const Expr* value) {
      return (cast->isGLValue() ? value->getType() : value->getType()->getPointeeType()).getAddressSpace();
    };
    if (!cast->isGLValue() && !cast->getType()->isPointerType()) return true;
    const LangAS from = spaceOf(cast->getSubExpr()), to = spaceOf(cast);
    if (from != to)
      diagnose(context_.getDiagnostics(), cast->getExprLoc(),
               "{} in the {} address space cannot be used as one in the {} address space",
               cast->isGLValue() ? "an object" : "a pointer to memory", spaceName(from), spaceName(to));
    return true;
  }

private:
  bool isStandard(const Decl* declaration) const {
    return context_.getSourceManager().isInSystemHeader(
        context_.getSourceManager().getExpansionLoc(declaration->getLocation()));
  }

  // The casts that vectors.cpp adds begin where their operand does.
  static bool isCompilers(const ExplicitCastExpr* cast) {
    return cast->getBeginLoc() == cast->getSubExpr()->getBeginLoc();
  }

  void refuseMisplacedAttributes(const VarDecl& variable) {
    for (const auto* attribute : variable.specific_attrs<AnnotateAttr>())
      if (const std::string_view name = attribute->getAnnotation();
          name == kernelAttribute || llvm::is_contained(bindingAttributes, name) || builtinNamed(name))
        refuse(variable.getLocation(),
               fmt::format("[[{}]] belongs on {}", name,
                           name == kernelAttribute ? "a function" : "a kernel's argument, or at program scope"));
  }

  void requireSpace(TypeLoc written) {
    if (const auto pointer = written.getUnqualifiedLoc().getAs<PointerTypeLoc>()) requireSpace("pointer", pointer);
    if (const auto reference = written.getUnqualifiedLoc().getAs<ReferenceTypeLoc>())
      requireSpace("reference", reference);
  }

  void requireSpace(std::string_view what, auto written) {
    const QualType target = written.getPointeeLoc().getType();
    // Any other way to name a type may have had a `thread` of its own.
    const auto* alias = dyn_cast<TypedefType>(target);
    const bool isPlain = isa<BuiltinType, TagType>(target) || (alias && isStandard(alias->getDecl()));
    if (isPlain && !target.hasAddressSpace() && !sigils_.contains(written.getSigilLoc()))
      diagnose(context_.getDiagnostics(), written.getSigilLoc(),
               "a {} needs an address space: device, constant, threadgroup or thread", what);
  }

  bool servesAllSpaces(const FunctionDecl* function) const {
    return function && (function->isImplicit() || function->isDefaulted() || isStandard(function));
  }

  void allowConversion(const Expr* value) {
    while (const auto* cast = dyn_cast_or_null<ImplicitCastExpr>(value)) {
      allowed_.insert(cast);
      value = cast->getSubExpr();
    }
  }

  void refuse(SourceLocation where, std::string_view message) {
    diagnose(context_.getDiagnostics(), where, "{}", message);
  }

  ASTContext& context_;
  const ThreadSigils& sigils_;
  llvm::DenseSet<const Decl*> seen_;
  llvm::DenseSet<const CastExpr*> allowed_;
};

} // namespace

Annotated checkProgram(ASTContext& context, ArrayRef<Decl*> declarations, const ThreadSigils& sigils) {
  Checker checker(context, sigils);
  for (Decl* declaration : declarations) checker.TraverseDecl(declaration);
  return std::move(checker.found);
}

} // namespace metalloid::frontend
