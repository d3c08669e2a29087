#include "frontend/dialect.hpp"

#include "frontend/rewrite.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

namespace metalloid::frontend {
namespace {

using namespace clang;

// A name that is added to the library belongs here, or it would break the sources that have one like it.
constexpr StringRef optionalInMetal[] = {"initializer_list",
                                         "_numeric_limits_impl",
                                         "_fp_numeric_limits_impl_base",
                                         "__is_valid_simdgroup_type",
                                         "__is_valid_simdgroup_type_v",
                                         "reduction",
                                         "bias",
                                         "level",
                                         "component",
                                         "min_lod_clamp",
                                         "gradient2d",
                                         "gradient3d",
                                         "gradientcube",
                                         "sparse_color",
                                         "is_null_texture",
                                         "make_array_ref",
                                         "simd_is_helper_thread",
                                         "quad_is_helper_thread",
                                         "get_num_samples",
                                         "get_sample_position"};
constexpr StringRef optionalInRayTracing[] = {"intersection_type",  "geometry_type",      "winding",
                                              "triangle_cull_mode", "geometry_cull_mode", "opacity_cull_mode",
                                              "forced_opacity",     "curve_basis",        "curve_type"};
constexpr StringRef optionalInTensors[] = {"tensor", "extents", "dextents", "dynamic_extent"};

template <class Found> Found* lookUp(const DeclContext& scope, StringRef name) {
  return scope.lookup(&scope.getParentASTContext().Idents.get(name)).find_first<Found>();
}

// Only for an alias that the library itself never uses, so that nothing has seen its type yet.
void redefine(const DeclContext& scope, StringRef alias, QualType type) {
  lookUp<TypedefNameDecl>(scope, alias)->setTypeSourceInfo(scope.getParentASTContext().getTrivialTypeSourceInfo(type));
}

void hide(const DeclContext& scope, ArrayRef<StringRef> names, Dialect dialect) {
  for (const StringRef name : names) {
    if (!dialect.clashes.empty() && !dialect.clashes.contains(("'" + name + "'").str())) continue;
    for (NamedDecl* overload : scope.lookup(&scope.getParentASTContext().Idents.get(name)))
      overload->clearIdentifierNamespace();
  }
}

} // namespace

bool isOptionalName(StringRef name) {
  return llvm::is_contained(optionalInMetal, name) || llvm::is_contained(optionalInRayTracing, name) ||
         llvm::is_contained(optionalInTensors, name);
}

void adjustLibrary(Sema& sema, const TokenFacts& facts, Dialect dialect) {
  const ASTContext& context = sema.Context;
  const auto& metal = *lookUp<NamespaceDecl>(*context.getTranslationUnitDecl(), "metal");
  if (dialect.int8IsChar)
    redefine(*context.getTranslationUnitDecl(), "int8_t", context.CharTy);
  else if (facts.namesInt8)
    redefine(*lookUp<ClassTemplateDecl>(metal, "__signed_byte")->getTemplatedDecl(), "type", context.SignedCharTy);
  if (!dialect.textureError.empty())
    redefine(*lookUp<ClassTemplateDecl>(*lookUp<NamespaceDecl>(metal, "__textures"), "__left_out")->getTemplatedDecl(),
             "type", context.VoidTy);
  // Clang would look for it in `std`, and a program may use that name for something else.
  if (!facts.declaresInitializerList) {
    sema.getOrCreateStdNamespace();
    sema.StdInitializerList = lookUp<ClassTemplateDecl>(metal, "initializer_list");
  }
  // Clang has taken a tensor's indices for a comma expression before a hook can see them.
  if (facts.namesTensor)
    sema.getDiagnostics().setSeverity(diag::warn_unused_comma_left_operand, diag::Severity::Ignored, {});
  if (dialect.hidesOptionalNames) {
    hide(metal, optionalInMetal, dialect);
    hide(*lookUp<NamespaceDecl>(metal, "raytracing"), optionalInRayTracing, dialect);
    hide(*lookUp<NamespaceDecl>(metal, "__tensors"), optionalInTensors, dialect);
  }
}

} // namespace metalloid::frontend
