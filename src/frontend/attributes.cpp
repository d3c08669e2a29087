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

constexpr std::string_view flags[] = {kernelAttribute, visibleAttribute, stitchableAttribute};

constexpr std::string_view valued[] = {hostNameAttribute, maxThreadsAttribute,  requiredThreadsAttribute,
                                       bufferAttribute,   threadgroupAttribute, functionConstantAttribute,
                                       idAttribute,       textureAttribute,     samplerAttribute};

// These change nothing in a kernel on buffers.
constexpr std::string_view ignored[] = {"function_groups", "user_annotation"};

// These mean something only to a function that cannot run.
constexpr std::string_view ofGraphics[] = {
    // A vertex function's.
    "attribute", "vertex_id", "instance_id", "base_vertex", "base_instance", "amplification_id", "amplification_count",
    "patch", "patch_id", "position_in_patch", "position", "invariant", "point_size", "user", "clip_distance",
    "render_target_array_index", "viewport_array_index", "shared",
    // A fragment function's.
    "early_fragment_tests", "flat", "center_perspective", "center_no_perspective", "centroid_perspective",
    "centroid_no_perspective", "sample_perspective", "sample_no_perspective", "front_facing", "point_coord",
    "primitive_id", "barycentric_coord", "sample_id", "sample_mask", "post_depth_coverage", "color", "index", "depth",
    "stencil", "raster_order_group", "imageblock_data", "alias_implicit_imageblock",
    // An object, a mesh or an intersection function's.
    "payload", "max_total_threadgroups_per_mesh_grid", "primitive_culled", "origin", "direction", "min_distance",
    "max_distance", "distance", "geometry_id", "primitive_data", "accept_intersection", "continue_search", "opaque",
    "user_instance_id", "world_space_origin", "world_space_direction", "geometry_intersection_function_table_offset",
    "instance_intersection_function_table_offset"};

constexpr std::pair<std::string_view, std::string_view> unsupported[] = {
    {"vertex", "vertex functions"}, {"fragment", "fragment functions"},         {"object", "object functions"},
    {"mesh", "mesh functions"},     {"intersection", "intersection functions"}, {"stage_in", "[[stage_in]] arguments"}};

} // namespace

AttributeKind classifyAttribute(std::string_view name) {
  if (llvm::is_contained(flags, name) || builtinNamed(name)) return AttributeKind::Flag;
  if (llvm::is_contained(valued, name)) return AttributeKind::Valued;
  if (llvm::is_contained(ignored, name) || llvm::is_contained(ofGraphics, name)) return AttributeKind::Ignored;
  return featureOfAttribute(name).empty() ? AttributeKind::Foreign : AttributeKind::Unsupported;
}

std::string_view featureOfAttribute(std::string_view name) {
  for (const auto& [spelling, feature] : unsupported)
    if (spelling == name) return feature;
  return {};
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
        (attribute->args_size() > 0) == (classifyAttribute(name) == AttributeKind::Valued))
      found = attribute;
  return found;
}

std::optional<Builtin> builtinOf(const clang::Decl& declaration) {
  std::optional<Builtin> found;
  for (const auto* attribute : declaration.specific_attrs<clang::AnnotateAttr>())
    if (const auto builtin = builtinNamed(attribute->getAnnotation())) found = builtin;
  return found;
}

bool isBinding(const clang::Decl& declaration) {
  return llvm::any_of(bindingAttributes, [&](std::string_view name) { return findAttribute(declaration, name); });
}

const clang::Expr& operandOf(const clang::AnnotateAttr& attribute, unsigned position) {
  const clang::Expr* operand = attribute.args_begin()[position]->IgnoreImplicit();
  if (const auto* size = llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(operand); size && !size->isArgumentType())
    if (attribute.getAnnotation() == llvm::StringRef(functionConstantAttribute)) operand = size->getArgumentExpr();
  return *operand->IgnoreParenImpCasts();
}

} // namespace metalloid::frontend
