#include "frontend/unsupported.hpp"

#include "frontend/attributes.hpp"
#include "frontend/session.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace metalloid::frontend {
namespace {

using namespace clang;

constexpr StringRef textures = "textures";

StringRef textureError() { return Session::current()->dialect().textureError; }

StringRef markOf(const Decl& declaration) {
  for (const auto* attribute : declaration.specific_attrs<AnnotateAttr>()) {
    StringRef text = attribute->getAnnotation();
    if (text == StringRef(textureAttribute) || text == StringRef(samplerAttribute))
      text = textures;
    else if (!text.consume_front(unsupportedPrefix))
      continue;
    if (text != textures || !textureError().empty()) return text;
  }
  return {};
}

// Looks through all that a type holds or points to, and instantiates nothing.
class Search {
public:
  StringRef feature;

  bool finds(const ValueDecl& value) { return isMarked(value) || finds(value.getType()); }

  bool finds(QualType type) {
    const Type* bare = type.getCanonicalType()->getBaseElementTypeUnsafe();
    if (bare->isPointerOrReferenceType()) return finds(bare->getPointeeType());
    if (const auto* dependent = dyn_cast<TemplateSpecializationType>(bare))
      return finds(dependent->getTemplateName().getAsTemplateDecl(), dependent->template_arguments());
    const CXXRecordDecl* record = bare->getAsCXXRecordDecl();
    return record && finds(*record);
  }

  bool finds(const CXXRecordDecl& record) {
    if (!seen_.insert(&record).second) return false;
    if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&record))
      if (finds(instance->getSpecializedTemplate(), instance->getTemplateArgs().asArray())) return true;
    const auto inherits = [&](const CXXBaseSpecifier& base) { return finds(base.getType()); };
    return isMarked(record) || (record.hasDefinition() && llvm::any_of(record.bases(), inherits)) ||
           llvm::any_of(record.fields(), [&](const FieldDecl* field) { return finds(*field); });
  }

private:
  bool isMarked(const Decl& declaration) { return !(feature = markOf(declaration)).empty(); }

  bool finds(const TemplateDecl* pattern, ArrayRef<TemplateArgument> arguments) {
    if (const auto* type = dyn_cast_or_null<ClassTemplateDecl>(pattern); type && finds(*type->getTemplatedDecl()))
      return true;
    return llvm::any_of(arguments, [&](const TemplateArgument& argument) {
      return argument.getKind() == TemplateArgument::Type && finds(argument.getAsType());
    });
  }

  llvm::SmallPtrSet<const CXXRecordDecl*, 8> seen_;
};

} // namespace

std::string Unsupported::message() const {
  if (feature == textures) return "this source's code on textures does not compile: " + textureError().str();
  return feature + " are unsupported by Metalloid";
}

bool isMarkedUnsupported(const Decl& declaration) { return !markOf(declaration).empty(); }

std::optional<Unsupported> findUnsupported(const DeclaratorDecl& declaration) {
  Search search;
  const auto at = [&](const Decl& place) { return Unsupported{search.feature.str(), place.getLocation()}; };
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (!function) return search.finds(declaration) ? std::optional(at(declaration)) : std::nullopt;

  if (const StringRef stage = markOf(*function); !stage.empty())
    return Unsupported{stage.str(), function->getLocation(), /*isStage=*/true};
  for (const ParmVarDecl* parameter : function->parameters())
    if (parameter && search.finds(*parameter)) return at(*parameter);
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  if (search.finds(function->getReturnType()) || (method && method->isInstance() && search.finds(*method->getParent())))
    return at(*function);
  return std::nullopt;
}

} // namespace metalloid::frontend
