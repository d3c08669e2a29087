// Features that the language version is too old for. Where macOS and iOS got one in different versions, the earlier
// counts.
#include "frontend/attributes.hpp"
#include "frontend/declarations.hpp"
#include "frontend/portability/rules.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/Analysis/CallGraph.h>
#include <fmt/format.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/StringSwitch.h>

namespace metalloid::frontend::portability {
namespace {

using namespace clang;

bool isOfTensors(const NamedDecl& declaration) {
  for (const DeclContext* scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto* space = dyn_cast<NamespaceDecl>(scope); space && nameOf(*space).starts_with("__tensor"))
      return true;
  return false;
}

// Of a name in the standard library.
unsigned versionOf(const NamedDecl& declaration) {
  if (isOfTensors(declaration)) return 400;
  return llvm::StringSwitch<unsigned>(nameOf(declaration))
      .Cases({"extract_bits", "insert_bits", "simdgroup_barrier"}, 120)
      .Cases({"simd_broadcast", "simd_shuffle", "simd_shuffle_up", "simd_shuffle_down", "simd_shuffle_xor"}, 200)
      .Cases({"quad_broadcast", "quad_shuffle", "quad_shuffle_up", "quad_shuffle_down", "quad_shuffle_xor"}, 200)
      .Cases({"uniform", "make_uniform"}, 200)
      .EndsWith("_and_fill_up", 240)
      .EndsWith("_and_fill_down", 240)
      .Cases({"mad24", "mul24", "max3", "min3", "median3", "fmax3", "fmin3", "reverse_bits"}, 210)
      .StartsWith("quad_", 210)
      .StartsWith("simd_", isa<TypedefNameDecl>(declaration) ? 0 : 210)
      .Cases({"long2", "long3", "long4", "ulong", "ulong2", "ulong3", "ulong4", "int64_t", "uint64_t"}, 220)
      .StartsWith("packed_long", 230)
      .StartsWith("packed_ulong", 230)
      .Cases({"bfloat", "simdgroup_bfloat8x8", "nextafter"}, 310)
      .StartsWith("bfloat", 310)
      .StartsWith("packed_bfloat", 310)
      .StartsWith("simdgroup_", 230)
      .Cases({"make_filled_simdgroup_matrix", "visible_function_table"}, 230)
      .Cases({"atomic_ulong", "atomic_min_explicit", "atomic_max_explicit"}, 240)
      .Case("atomic_float", 300)
      .Cases({"atomic_thread_fence", "memory_order_seq_cst", "os_log", "os_log_default"}, 320)
      .StartsWith("thread_scope", 320)
      .Default(0);
}

void checkUse(Portability& group, const NamedDecl* declaration, SourceLocation where) {
  if (!declaration || nameOf(*declaration).empty() || !group.isStandard(*declaration)) return;
  if (const unsigned version = versionOf(*declaration); group.isOlderThan(version))
    group.require(version, where, fmt::format("'{}'", declaration->getNameAsString()));
}

} // namespace

void checkVersion(Portability& group, const Decl& declaration) {
  const SourceLocation where = declaration.getLocation();
  if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
    if (variable->getType()->isFunctionPointerType()) group.require(210, where, "a function pointer");
    if (isProgramInput(*variable) && builtinOf(*variable))
      group.require(310, where, "a built-in value at program scope");
    if (isProgramInput(*variable) && isBinding(*variable)) group.require(320, where, "a binding at program scope");
  }
  // Before 4.0 the base is C++14, and these are what Clang does not allow there as an extension.
  if (const auto* parameter = dyn_cast<NonTypeTemplateParmDecl>(&declaration)) {
    if (parameter->getType()->getContainedAutoType()) group.require(400, where, "a template parameter of type 'auto'");
    if (parameter->getType()->isRecordType()) group.require(400, where, "a structure as a template parameter");
  }
}

void checkVersion(Portability& group, const Stmt& code) {
  if (const auto* name = dyn_cast<DeclRefExpr>(&code)) checkUse(group, name->getDecl(), name->getLocation());
  if (isa<LambdaExpr>(code)) group.require(320, code.getBeginLoc(), "a lambda");
  if (isa<CXXNoexceptExpr>(code))
    group.report(code.getBeginLoc(), "no version of Metal has the operator 'noexcept'; write true");
}

void checkVersion(Portability& group, TypeLoc written) {
  const Type* type = written.getTypePtr();
  const SourceLocation where = written.getBeginLoc();
  if (isa<BuiltinType>(type) && isLong(written.getType())) group.require(220, where, "'long'");
  if (isa<DeducedTemplateSpecializationType>(type)) group.require(400, where, "deducing a class template's arguments");
  if (const auto* alias = dyn_cast<TypedefType>(type)) checkUse(group, alias->getDecl(), where);
  if (const auto* alias = dyn_cast<UsingType>(type)) checkUse(group, alias->getDecl()->getTargetDecl(), where);
  if (const auto* tag = dyn_cast<TagType>(type)) checkUse(group, tag->getDecl(), where);
  if (const auto* instance = dyn_cast<TemplateSpecializationType>(type)) {
    checkUse(group, instance->getTemplateName().getAsTemplateDecl(), where);
    if (const auto* atomic = instanceOf(group, "atomic", written.getType())) {
      const QualType held = atomic->getTemplateArgs()[0].getAsType();
      if (held->isRealFloatingType()) group.require(300, where, "an atomic float");
      if (isLong(held)) group.require(240, where, "an atomic ulong");
    }
  }
}

void checkRecursion(Portability& group, ArrayRef<Decl*> declarations) {
  constexpr unsigned version = 240;
  if (!group.isOlderThan(version)) return;
  CallGraph calls;
  for (Decl* declaration : declarations)
    if (!group.isStandard(*declaration)) calls.addToCallGraph(declaration);
  for (auto cycle = llvm::scc_begin(&calls); !cycle.isAtEnd(); ++cycle)
    if (cycle.hasCycle()) group.require(version, cycle->front()->getDecl()->getLocation(), "recursion");
}

} // namespace metalloid::frontend::portability
