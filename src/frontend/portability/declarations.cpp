// What a declaration may be called, and where a variable may live.
#include "frontend/declarations.hpp"
#include "frontend/attributes.hpp"
#include "frontend/portability/rules.hpp"

#include <clang/Lex/Lexer.h>
#include <fmt/format.h>

namespace metalloid::frontend::portability {
namespace {

using namespace clang;

constexpr StringRef keywords[] = {"half", "vertex", "fragment", "threadgroup_imageblock"};
constexpr std::pair<StringRef, unsigned> laterKeywords[] = {{"ray_data", 230}, {"object_data", 300}, {"bfloat", 310}};
constexpr StringRef reservedTypes[] = {"quad", "complex", "imaginary", "llong", "ullong"};
constexpr StringRef scalars[] = {"bool", "char", "uchar", "short",  "ushort", "int",
                                 "uint", "long", "ulong", "bfloat", "half",   "float"};

bool isKeyword(const Portability& group, StringRef name) {
  return llvm::is_contained(keywords, name) || llvm::any_of(laterKeywords, [&](const auto& keyword) {
           return keyword.first == name && !group.isOlderThan(keyword.second);
         });
}

// Apple's library declares these at program scope, to keep them for later.
bool isReservedType(StringRef name) {
  if (llvm::is_contained(reservedTypes, name)) return true;
  name.consume_front("packed_");
  return (name.consume_back("8") || name.consume_back("16")) && llvm::is_contained(scalars, name);
}

bool isSampler(const Portability& group, QualType type) {
  const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && nameOf(*record) == "sampler" && group.isStandard(*record);
}

void checkLocal(Portability& group, const VarDecl& variable, const FunctionDecl& function) {
  const SourceLocation where = variable.getLocation();
  if (variable.getType().getAddressSpace() != LangAS::opencl_local)
    group.report(where, "in Metal a variable in a function cannot be static, or in the constant address space; make it "
                        "const or constexpr, or move it to program scope");
  // A template may become a kernel only where it is instantiated.
  else if (!function.isTemplated() && !findAttribute(function, kernelAttribute))
    group.report(where, "in Metal only a kernel can declare a threadgroup variable; declare it there, and pass this "
                        "function a threadgroup pointer");
}

// The word leaves no trace in the type that an alias stands for.
bool mayBeThreads(QualType type) {
  const auto* alias = type->getAs<TypedefType>();
  if (!alias) return false;
  const TypedefNameDecl& declaration = *alias->getDecl();
  const SourceManager& manager = declaration.getASTContext().getSourceManager();
  return Lexer::getSourceText(manager.getExpansionRange(declaration.getSourceRange()), manager,
                              declaration.getLangOpts())
             .contains("thread ") ||
         mayBeThreads(alias->desugar());
}

} // namespace

void checkName(Portability& group, const NamedDecl& declaration) {
  if (isa<UsingDecl>(declaration)) return;
  const StringRef name = nameOf(declaration);
  const SourceLocation where = declaration.getLocation();
  const bool isGlobal = declaration.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
                        !declaration.isTemplateParameter() && !isa<ParmVarDecl>(declaration);
  if (isa<LabelDecl>(declaration))
    group.report(where, "Metal has no labels; leave it out");
  else if (isKeyword(group, name))
    group.report(where, fmt::format("'{}' is a keyword in Metal; choose another name", name.str()));
  else if (isGlobal && (isReservedType(name) || (name == "main" && isa<FunctionDecl>(declaration))))
    group.report(where, fmt::format("Metal reserves '{}' at program scope; choose another name", name.str()));
}

void checkStorage(Portability& group, const VarDecl& variable) {
  if (!variable.hasGlobalStorage() || isProgramInput(variable)) return;
  if (const auto* function = dyn_cast<FunctionDecl>(variable.getDeclContext()))
    return checkLocal(group, variable, *function);
  const QualType type = variable.getType();
  if (!type.hasAddressSpace() && !type->isDependentType() && !type->isReferenceType() && !isSampler(group, type))
    group.report(variable.getLocation(),
                 fmt::format("in Metal a {} must be in the constant address space; add 'constant'",
                             variable.isStaticDataMember() ? "static member" : "variable at program scope"));
}

// checks.cpp refuses the plain cases, which no release has accepted.
void checkSpaces(Portability& group, TypeLoc written, const ThreadSigils& sigils) {
  for (; written; written = written.getNextTypeLoc()) {
    SourceLocation sigil;
    if (const auto pointer = written.getAs<PointerTypeLoc>()) sigil = pointer.getSigilLoc();
    if (const auto reference = written.getAs<ReferenceTypeLoc>()) sigil = reference.getSigilLoc();
    if (sigil.isInvalid() || sigils.contains(sigil)) continue;
    const QualType target = written.getNextTypeLoc().getType();
    if (target.hasAddressSpace() || target->isDependentType() || target->isFunctionType() ||
        target->isPointerOrReferenceType() || target->getContainedAutoType() || mayBeThreads(target))
      continue;
    group.report(sigil, fmt::format("in Metal a {} needs an address space; add 'thread'",
                                    written.getType()->isPointerType() ? "pointer" : "reference"));
  }
}

} // namespace metalloid::frontend::portability
