#include "frontend/attributes.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>

namespace metalloid::frontend {
namespace {

using ir::Builtin;

constexpr std::pair<std::string_view, Builtin> builtins[] = {
    {"thread_position_in_grid", Builtin::ThreadPositionInGrid},
    {"threads_per_grid", Builtin::ThreadsPerGrid},
    {"thread_position_in_threadgroup", Builtin::ThreadPositionInThreadgroup},
    {"threads_per_threadgroup", Builtin::ThreadsPerThreadgroup},
    {"dispatch_threads_per_threadgroup", Builtin::DispatchThreadsPerThreadgroup},
    {"threadgroup_position_in_grid", Builtin::ThreadgroupPositionInGrid},
    {"threadgroups_per_grid", Builtin::ThreadgroupsPerGrid},
    {"grid_origin", Builtin::GridOrigin},
    {"grid_size", Builtin::GridSize},
    {"thread_index_in_threadgroup", Builtin::ThreadIndexInThreadgroup},
    {"thread_index_in_simdgroup", Builtin::ThreadIndexInSimdgroup},
    {"threads_per_simdgroup", Builtin::ThreadsPerSimdgroup},
    {"thread_execution_width", Builtin::ThreadsPerSimdgroup},
    {"simdgroup_index_in_threadgroup", Builtin::SimdgroupIndexInThreadgroup},
    {"simdgroups_per_threadgroup", Builtin::SimdgroupsPerThreadgroup},
    {"dispatch_simdgroups_per_threadgroup", Builtin::DispatchSimdgroupsPerThreadgroup},
    {"thread_index_in_quadgroup", Builtin::ThreadIndexInQuadgroup},
    {"quadgroup_index_in_threadgroup", Builtin::QuadgroupIndexInThreadgroup},
    {"quadgroups_per_threadgroup", Builtin::QuadgroupsPerThreadgroup},
    {"dispatch_quadgroups_per_threadgroup", Builtin::DispatchQuadgroupsPerThreadgroup},
};

constexpr std::string_view valued[] = {hostNameAttribute,    maxThreadsAttribute,       bufferAttribute,
                                       threadgroupAttribute, functionConstantAttribute, idAttribute};

// These change nothing in a kernel on buffers. Headers that are shared with graphics code have the last few.
constexpr std::string_view ignored[] = {"visible",   "stitchable", "user_annotation", "raster_order_group",
                                        "attribute", "user",       "position",        "point_size",
                                        "flat",      "color",      "invariant"};

constexpr std::string_view unsupported[] = {
    "texture",     "sampler", "stage_in",     "vertex",          "fragment",
    "mesh",        "object",  "payload",      "vertex_id",       "instance_id",
    "point_coord", "patch",   "intersection", "imageblock_data", "threadgroup_imageblock"};

} // namespace

AttributeKind classifyAttribute(std::string_view name) {
  if (name == kernelAttribute || builtinNamed(name)) return AttributeKind::Flag;
  if (llvm::is_contained(valued, name)) return AttributeKind::Valued;
  if (llvm::is_contained(ignored, name)) return AttributeKind::Ignored;
  return llvm::is_contained(unsupported, name) ? AttributeKind::Unsupported : AttributeKind::Foreign;
}

std::optional<Builtin> builtinNamed(std::string_view name) {
  for (const auto& [spelling, builtin] : builtins)
    if (spelling == name) return builtin;
  return std::nullopt;
}

const clang::AnnotateAttr* findAttribute(const clang::Decl& declaration, std::string_view name) {
  // The last one wins: an explicit instantiation's come after its template's.
  const clang::AnnotateAttr* found = nullptr;
  for (const auto* attribute : declaration.specific_attrs<clang::AnnotateAttr>())
    if (attribute->getAnnotation() == llvm::StringRef(name) &&
        (attribute->args_size() == 1) == (classifyAttribute(name) == AttributeKind::Valued))
      found = attribute;
  return found;
}

const clang::Expr& operandOf(const clang::AnnotateAttr& attribute) {
  const clang::Expr* operand = (*attribute.args_begin())->IgnoreImplicit();
  if (const auto* size = llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(operand); size && !size->isArgumentType())
    if (attribute.getAnnotation() == llvm::StringRef(functionConstantAttribute)) operand = size->getArgumentExpr();
  return *operand->IgnoreParenImpCasts();
}

} // namespace metalloid::frontend
