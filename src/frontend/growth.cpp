#include "frontend/growth.hpp"

#include "frontend/diagnose.hpp"
#include "frontend/interrupt.hpp"
#include "frontend/limits.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

namespace metalloid::frontend {

using namespace clang;

namespace {

ArrayRef<TemplateArgument> argumentsOf(const Decl* instance) {
  if (const auto* type = dyn_cast<ClassTemplateSpecializationDecl>(instance)) return type->getTemplateArgs().asArray();
  if (const auto* variable = dyn_cast<VarTemplateSpecializationDecl>(instance))
    return variable->getTemplateArgs().asArray();
  const auto* function = dyn_cast<FunctionDecl>(instance);
  if (!function || !function->getPrimaryTemplate()) return {};
  return function->getTemplateSpecializationArgs()->asArray();
}

size_t countOf(ArrayRef<TemplateArgument> arguments) {
  size_t count = 0;
  for (const TemplateArgument& each : arguments)
    count += each.getKind() == TemplateArgument::Pack ? each.pack_size() : 1;
  return count;
}

// Clang goes twice through a member initializer at each level.
size_t defaultsIn(const Stmt* part) {
  if (!part) return 0;
  if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(part)) return 1 + defaultsIn(argument->getExpr());
  if (const auto* member = dyn_cast<CXXDefaultInitExpr>(part)) return 1 + 2 * defaultsIn(member->getExpr());
  size_t count = 0;
  for (const Stmt* child : part->children()) count += defaultsIn(child);
  return count;
}

size_t elementsIn(const APValue& value) {
  size_t count = 0;
  if (value.isArray()) {
    for (unsigned index = 0; index < value.getArrayInitializedElts(); ++index)
      count += 1 + elementsIn(value.getArrayInitializedElt(index));
    if (value.hasArrayFiller()) count += elementsIn(value.getArrayFiller());
  } else if (value.isStruct()) {
    for (unsigned index = 0; index < value.getStructNumBases(); ++index)
      count += 1 + elementsIn(value.getStructBase(index));
    for (unsigned index = 0; index < value.getStructNumFields(); ++index)
      count += 1 + elementsIn(value.getStructField(index));
  } else if (value.isUnion()) {
    count = elementsIn(value.getUnionValue());
  }
  return count;
}

} // namespace

// A limit on the whole source would have to admit thousands of kernels, and so would take long to reach.
class GrowthLimits::InstantiationCounter : public TemplateInstantiationCallback {
public:
  explicit InstantiationCounter(GrowthLimits& limits) : limits_(limits) {}

  void initialize(const Sema&) override {}
  void finalize(const Sema&) override {}

  void atTemplateBegin(const Sema&, const Sema::CodeSynthesisContext& step) override {
    if (depth_++ == 0) instantiations_ = 0;
    if (step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation) {
      limits_.require(++instantiations_, limits::instantiations, "this use of a template causes", "instantiations");
      limits_.checkArguments(argumentsOf(step.Entity));
      substitutions_.emplace_back();
      return;
    }
    if (step.Kind == Sema::CodeSynthesisContext::TypeAliasTemplateInstantiation)
      limits_.checkArguments(step.template_arguments());
    Substitutions& current = substitutions_.back();
    if (current.depth++ == 0) current.count = 0;
    limits_.require(++current.count, limits::substitutions, "this use of a template causes", "substitutions");
  }

  void atTemplateEnd(const Sema&, const Sema::CodeSynthesisContext& step) override {
    --depth_;
    if (step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation)
      substitutions_.pop_back();
    else
      --substitutions_.back().depth;
  }

private:
  // Clang remembers an instantiation, but does a substitution again each time.
  struct Substitutions {
    size_t depth = 0, count = 0;
  };

  GrowthLimits& limits_;
  size_t depth_ = 0, instantiations_ = 0;
  std::vector<Substitutions> substitutions_ = std::vector<Substitutions>(1); // one more for each open instantiation
};

void GrowthLimits::watch(Sema& sema, const Parser* parser) {
  sema_ = &sema;
  parser_ = parser;
  sema.TemplateInstCallbacks.push_back(std::make_unique<InstantiationCounter>(*this));
}

void GrowthLimits::require(size_t amount, size_t limit, std::string_view before, std::string_view after) const {
  if (amount <= limit) return;
  const SourceManager& manager = sema_->getSourceManager();
  SourceLocation where = parser_ ? parser_->getCurToken().getLocation() : SourceLocation();
  if (!sema_->CodeSynthesisContexts.empty()) where = sema_->CodeSynthesisContexts.front().PointOfInstantiation;
  if (where.isInvalid()) where = manager.getLocForStartOfFile(manager.getMainFileID());
  interrupt(fmt::format("{}: error: {} more than the limit of {} {}", placeOf(where, manager), before, limit, after));
}

void GrowthLimits::checkArgumentCount(size_t count) const {
  require(count, limits::templateArguments, "a template gets", "arguments");
}

void GrowthLimits::checkParts(size_t parts) const {
  require(parts, limits::typeParts, "a type has", "parts when it is written out");
}

void GrowthLimits::checkArguments(ArrayRef<TemplateArgument> arguments) {
  checkArgumentCount(countOf(arguments));
  checkParts(partsOf(arguments));
}

void GrowthLimits::checkSignature(QualType result, ArrayRef<QualType> parameters) {
  size_t parts = partsOf(result);
  for (const QualType parameter : parameters) parts += partsOf(parameter);
  checkParts(parts);
}

void GrowthLimits::checkBases(const CXXRecordDecl& record) {
  require(basesOf(record), limits::baseClasses, "a class has", "bases, direct or not");
}

// Clang's layout stops at the first data, and so goes through all of a class that has none.
void GrowthLimits::checkMembers(const RecordDecl& record) {
  Members all;
  const auto add = [&](QualType type) {
    const RecordDecl* inner = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
    const Members within = members_.lookup_or(inner, Members{.hasData = !inner || !inner->field_empty()});
    const ConstantArrayType* array = record.getASTContext().getAsConstantArrayType(type);
    all.count = llvm::SaturatingAdd(all.count, within.count);
    all.hasData |= within.hasData && !(array && array->isZeroSize());
  };
  for (const FieldDecl* member : record.fields()) {
    all.count = llvm::SaturatingAdd<size_t>(all.count, 1);
    add(member->getType());
  }
  if (const auto* derived = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier& base : derived->bases()) add(base.getType());
  members_[&record] = all;
  if (!all.hasData) require(all.count, limits::members, "a class or a lambda with no data has", "members");
}

void GrowthLimits::checkConstruction(const RecordDecl& record) const {
  require(members_.lookup(&record).count, limits::members, "an implicit constructor makes", "members");
}

void GrowthLimits::checkDefault(const Expr* value) const {
  require(defaultsIn(value), limits::nestedDefaults, "a default argument or initializer uses", "others");
}

void GrowthLimits::checkListLength(size_t length) const {
  require(length, limits::staticVariableBytes, "a list in braces has", "elements");
}

void GrowthLimits::checkVectorLength(size_t length) const {
  require(length, limits::vectorComponents, "a vector has", "components");
}

void GrowthLimits::noteArgument(const TemplateArgument& argument) {
  if (argument.getKind() != TemplateArgument::Integral) return;
  const uint64_t value = argument.getAsIntegral().getLimitedValue();
  sequenceLength_ = value == 0 || value == sequenceLength_ ? value + 1 : 0;
  checkArgumentCount(sequenceLength_);
}

void GrowthLimits::countElements(size_t count) {
  require(elements_ += count, limits::evaluatedElements, "a constant expression makes or copies", "elements");
}

void GrowthLimits::countArray(size_t length) {
  countElements(length);
  longestArray_ = std::max(longestArray_, length);
}

void GrowthLimits::countCopy(const APValue& value) { countElements(elementsIn(value)); }

void GrowthLimits::countCall() {
  hasCalled_ = true;
  countOperations(4);
}

// Without a call, an evaluation takes no longer than its text is long.
void GrowthLimits::countOperations(size_t count) {
  if (!hasCalled_) return;
  operations_ += count;
  if (operations_ <= limits::freeOperations + limits::freeOperationsPerElement * longestArray_) return;
  require(allOperations_ += count, limits::evaluatedOperations, "the source's constant expressions take", "operations");
}

void GrowthLimits::endEvaluation() {
  elements_ = operations_ = longestArray_ = 0;
  hasCalled_ = false;
}

size_t GrowthLimits::partsOf(QualType type) {
  if (type.isNull()) return 0;
  const Type* bare = type.getCanonicalType().getTypePtr();
  if (isa<BuiltinType>(bare)) return 1;
  if (const auto known = parts_.find(bare); known != parts_.end()) return known->second;
  size_t parts = 1;
  if (const auto* tag = dyn_cast<TagType>(bare)) {
    parts += partsOf(tag->getDecl());
  } else if (const auto* dependent = dyn_cast<TemplateSpecializationType>(bare)) {
    parts += partsOf(dependent->template_arguments());
  } else if (const auto* function = dyn_cast<FunctionProtoType>(bare)) {
    parts += partsOf(function->getReturnType());
    for (const QualType parameter : function->param_types()) parts += partsOf(parameter);
  } else if (const auto* array = dyn_cast<ArrayType>(bare)) {
    parts += partsOf(array->getElementType());
  } else {
    parts += partsOf(bare->getPointeeType());
  }
  return parts_[bare] = parts;
}

size_t GrowthLimits::partsOf(ArrayRef<TemplateArgument> arguments) {
  size_t parts = 0;
  for (const TemplateArgument& each : arguments)
    parts += each.getKind() == TemplateArgument::Type   ? partsOf(each.getAsType())
             : each.getKind() == TemplateArgument::Pack ? partsOf(each.pack_elements())
                                                        : 1;
  return parts;
}

// A class is spelled with the arguments of all the templates that it is in.
size_t GrowthLimits::partsOf(const DeclContext* scope) {
  return scope->isFileContext() ? 0 : partsOf(argumentsOf(cast<Decl>(scope))) + partsOf(scope->getParent());
}

size_t GrowthLimits::basesOf(const CXXRecordDecl& record) {
  if (!record.hasDefinition() || record.getNumBases() == 0) return 0;
  if (const auto known = bases_.find(&record); known != bases_.end()) return known->second;
  size_t count = 0;
  for (const CXXBaseSpecifier& base : record.bases())
    if (const CXXRecordDecl* inherited = base.getType()->getAsCXXRecordDecl()) count += 1 + basesOf(*inherited);
  return bases_[&record] = count;
}

} // namespace metalloid::frontend
