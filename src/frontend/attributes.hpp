// Metal's attributes. The rewriter turns each into an annotation of the same name, which is where they are read from.
#pragma once

#include "ir/intrinsics.hpp"

#include <optional>

namespace clang {
class AnnotateAttr;
class Decl;
class Expr;
} // namespace clang

namespace metalloid::frontend {

constexpr std::string_view kernelAttribute = "kernel";
constexpr std::string_view visibleAttribute = "visible";
constexpr std::string_view stitchableAttribute = "stitchable";
constexpr std::string_view hostNameAttribute = "host_name";
constexpr std::string_view maxThreadsAttribute = "max_total_threads_per_threadgroup";
constexpr std::string_view requiredThreadsAttribute = "required_threads_per_threadgroup";
constexpr std::string_view bufferAttribute = "buffer";
constexpr std::string_view threadgroupAttribute = "threadgroup";
constexpr std::string_view textureAttribute = "texture";
constexpr std::string_view samplerAttribute = "sampler";
constexpr std::string_view functionConstantAttribute = "function_constant";
constexpr std::string_view idAttribute = "id";

constexpr std::string_view bindingAttributes[] = {bufferAttribute, threadgroupAttribute, textureAttribute,
                                                  samplerAttribute};

enum class AttributeKind { Foreign, Flag, Valued, Ignored, Unsupported };

// Foreign for one that is not Metal's.
AttributeKind classifyAttribute(std::string_view name);
// For an Unsupported one, the feature that it belongs to, in the plural. Else empty.
std::string_view featureOfAttribute(std::string_view name);
std::optional<ir::Builtin> builtinNamed(std::string_view name);

const clang::AnnotateAttr* findAttribute(const clang::Decl& declaration, std::string_view name);
std::optional<ir::Builtin> builtinOf(const clang::Decl& declaration);
// Whether it has one of the `bindingAttributes`.
bool isBinding(const clang::Decl& declaration);
// An operand of a Valued attribute as it was written, which need not be a constant.
const clang::Expr& operandOf(const clang::AnnotateAttr& attribute, unsigned position = 0);

} // namespace metalloid::frontend
