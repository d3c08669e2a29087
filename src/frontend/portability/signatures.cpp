// What a kernel may take, and where its attributes go.
#include "frontend/attributes.hpp"
#include "frontend/portability/rules.hpp"

#include <clang/AST/Attr.h>
#include <fmt/format.h>

#include <map>

namespace metalloid::frontend::portability {
namespace {

using namespace clang;

class Arguments {
public:
  explicit Arguments(Portability& group) : group_(group) {}

  void check(const ValueDecl& argument) {
    const QualType type = argument.getType();
    for (const auto* attribute : argument.specific_attrs<AnnotateAttr>())
      if (const auto builtin = builtinNamed(attribute->getAnnotation()))
        checkBuiltin(argument, *builtin, attribute->getAnnotation());
    if (type->isPointerType() || type->isReferenceType())
      checkBuffer(argument);
    else if (const RecordDecl* record = type->getAsRecordDecl(); record && !group_.isStandard(*record))
      for (const FieldDecl* field : record->fields()) check(*field);
  }

private:
  void checkBuiltin(const ValueDecl& argument, ir::Builtin builtin, std::string_view name) {
    const SourceLocation where = argument.getLocation();
    if (elementOf(group_, argument.getType())->isSignedIntegerType())
      group_.report(where, fmt::format("in Metal [[{}]] is unsigned; take it as uint or ushort, and convert it", name));
    // Function constants may choose between two.
    if (findAttribute(argument, functionConstantAttribute)) return;
    if (const auto [earlier, isNew] = builtins_.emplace(builtin, name); !isNew)
      group_.report(where, fmt::format("in Metal a kernel takes each built-in value once, and [[{}]] repeats [[{}]]; "
                                       "use the earlier argument",
                                       name, earlier->second));
    if (builtin >= ir::Builtin::ThreadIndexInThreadgroup) return;
    const auto* vector = argument.getType()->getAs<VectorType>();
    const unsigned axes = vector ? vector->getNumElements() : 1;
    if (!first_) first_.emplace(name, axes);
    if (axes != first_->second)
      group_.report(where,
                    fmt::format("Metal requires a kernel's positions and sizes to be all scalars, or all vectors "
                                "of one length; give [[{}]] as many components as [[{}]]",
                                name, first_->first));
  }

  void checkBuffer(const ValueDecl& argument) {
    const QualType target = argument.getType()->getPointeeType();
    if (target->getBaseElementTypeUnsafe()->isPointerType())
      group_.report(argument.getLocation(),
                    "in Metal a buffer cannot hold bare pointers; make the pointer a member of a structure");
    else if (group_.isOlderThan(230) && holdsLong(target))
      group_.require(230, argument.getLocation(), "a buffer of 64-bit integers, such as long,");
  }

  bool holdsLong(QualType type) {
    const QualType element = elementOf(group_, QualType(type->getBaseElementTypeUnsafe(), 0));
    const RecordDecl* record = element->getAsRecordDecl();
    if (!record) return isLong(element);
    if (const auto known = holdsLong_.find(record); known != holdsLong_.end()) return known->second;
    return holdsLong_[record] =
               !group_.isStandard(*record) &&
               llvm::any_of(record->fields(), [&](const FieldDecl* field) { return holdsLong(field->getType()); });
  }

  Portability& group_;
  std::map<ir::Builtin, std::string_view> builtins_;
  std::optional<std::pair<std::string_view, unsigned>> first_; // position or size, and its axes
  std::map<const RecordDecl*, bool> holdsLong_;
};

// After the parameters, an attribute belongs to the function's type.
void checkPlaceOfAttributes(Portability& group, const FunctionDecl& function) {
  const FunctionTypeLoc written = function.getFunctionTypeLoc();
  if (!written || written.getRParenLoc().isInvalid() || function.isTemplateInstantiation()) return;
  const SourceManager& manager = function.getASTContext().getSourceManager();
  for (const auto* attribute : function.specific_attrs<AnnotateAttr>())
    if (!attribute->isInherited() &&
        manager.isBeforeInTranslationUnit(written.getRParenLoc(), attribute->getLocation()))
      group.report(attribute->getLocation(),
                   "in Metal this attribute cannot follow the parameters; put it before the function");
}

} // namespace

void checkSignature(Portability& group, const FunctionDecl& function) {
  checkPlaceOfAttributes(group, function);
  if (function.isTemplated() || !findAttribute(function, kernelAttribute)) return;
  Arguments arguments(group);
  for (const ParmVarDecl* parameter : function.parameters()) arguments.check(*parameter);
}

} // namespace metalloid::frontend::portability
