// Calls for which Apple's library has no overload.
#include "frontend/attributes.hpp"
#include "frontend/portability/rules.hpp"

#include <fmt/format.h>

namespace metalloid::frontend::portability {
namespace {

using namespace clang;

constexpr std::pair<StringRef, std::string_view> onScalars[] = {{"dot", "x * y"},
                                                                {"length", "abs(x)"},
                                                                {"length_squared", "x * x"},
                                                                {"distance", "abs(x - y)"},
                                                                {"distance_squared", "(x - y) * (x - y)"},
                                                                {"normalize", "sign(x)"},
                                                                {"faceforward", "it out"},
                                                                {"reflect", "it out"},
                                                                {"refract", "it out"}};

// What the call has that Metal's overloads do not take, and what to do. Empty if one takes it.
std::string lackOf(const Portability& group, const FunctionDecl& function) {
  const StringRef name = nameOf(function);
  const QualType first = function.getParamDecl(0)->getType();
  for (const auto& [geometric, instead] : onScalars)
    if (name == geometric && first->isRealFloatingType()) return fmt::format("scalars; write {}", instead);
  if (name.starts_with("simd_") && elementOf(group, first)->isBFloat16Type())
    return "bfloat; convert it to float, and the result back";
  if (name == "as_type" && (first->isPointerType() || function.getReturnType()->isPointerType()))
    return "pointers; use reinterpret_cast";

  const auto* atomic = first->isPointerType() ? instanceOf(group, "atomic", first->getPointeeType()) : nullptr;
  if (!atomic) return "";
  const QualType held = atomic->getTemplateArgs()[0].getAsType();
  if (held->isRealFloatingType() && first->getPointeeType().getAddressSpace() == LangAS::opencl_local)
    return "a float in threadgroup memory; keep its bits in an atomic_uint, and update that by compare-exchange";
  if (isLong(held) && !function.getReturnType()->isVoidType())
    return "atomic_ulong, which has only atomic_min_explicit and atomic_max_explicit; use two atomic_uint";
  return "";
}

// as_type and the operators of matrices need no header.
bool needsHeader(const FunctionDecl& function) {
  return isa<NamespaceDecl>(function.getDeclContext()) && !nameOf(function).empty();
}

} // namespace

void checkCall(Portability& group, const CallExpr& call) {
  const FunctionDecl* function = call.getDirectCallee();
  if (!function) return;
  const SourceLocation where = call.getExprLoc();
  if (!group.isStandard(*function)) {
    if (findAttribute(*function, kernelAttribute))
      group.report(where, "in Metal a kernel cannot be called; move its body to a function that both call");
  } else if (!group.includesLibrary() && needsHeader(*function)) {
    group.report(where, fmt::format("'{}' is not declared in Metal without its header; include <metal_stdlib>",
                                    nameOf(*function).str()));
  } else if (function->getNumParams() > 0) {
    if (const std::string lack = lackOf(group, *function); !lack.empty())
      group.report(where, fmt::format("Metal has no '{}' for {}", nameOf(*function).str(), lack));
  }
}

} // namespace metalloid::frontend::portability
