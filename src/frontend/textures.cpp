#include "frontend/textures.hpp"

#include <clang/AST/DeclTemplate.h>

namespace metalloid::frontend {
namespace {

using namespace clang;
using enum ir::TextureShape;

constexpr std::pair<StringRef, ir::TextureShape> shapes[] = {
    {"1d", Line},   {"1d_array", LineArray},   {"2d", Plane},  {"2d_array", PlaneArray},
    {"cube", Cube}, {"cube_array", CubeArray}, {"3d", Volume}, {"_buffer", Buffer}};

std::optional<ir::TextureShape> shapeNamed(StringRef name) {
  if (!name.consume_front("texture") && !name.consume_front("depth")) return std::nullopt;
  const auto* found = llvm::find_if(shapes, [&](const auto& each) { return each.first == name; });
  return found == std::end(shapes) ? std::nullopt : std::optional(found->second);
}

// Null unless the type is a class of the namespace metal.
const CXXRecordDecl* standardClassOf(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const auto* scope = record ? dyn_cast<NamespaceDecl>(record->getDeclContext()) : nullptr;
  return scope && scope->getName() == "metal" && scope->getParent()->isTranslationUnit() ? record : nullptr;
}

} // namespace

std::optional<TextureType> textureOf(QualType type) {
  const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(standardClassOf(type));
  const auto shape = instance ? shapeNamed(instance->getName()) : std::nullopt;
  if (!shape) return std::nullopt;
  const TemplateArgumentList& arguments = instance->getTemplateArgs();
  return TextureType{{*shape, ir::TextureAccess(arguments[1].getAsIntegral().getZExtValue()),
                      instance->getName().starts_with("depth")},
                     arguments[0].getAsType()};
}

bool isSampler(QualType type) {
  const CXXRecordDecl* record = standardClassOf(type);
  return record && record->getName() == "sampler";
}

bool suggestsTextures(StringRef word) { return word == "sampler" || shapeNamed(word); }

} // namespace metalloid::frontend
