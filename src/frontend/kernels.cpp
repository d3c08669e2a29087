#include "frontend/kernels.hpp"

#include "frontend/attributes.hpp"
#include "frontend/diagnose.hpp"
#include "frontend/unsupported.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

#include <map>

namespace metalloid::frontend {
namespace {

using namespace clang;
using ir::lastArgumentIndex;

constexpr uint32_t lastConstantIndex = 65535;
constexpr uint32_t unassigned = UINT32_MAX;

// Values of MTL::DataType. Each scalar's is followed by those of its three vectors, then of its nine matrices.
constexpr ir::DataType noType = 0, structType = 1, arrayType = 2, pointerType = 60;

ir::DataType scalarType(QualType type) {
  if (const auto* enumeration = type->getAsEnumDecl()) type = enumeration->getIntegerType();
  const auto* builtin = type.isNull() ? nullptr : type->getAs<BuiltinType>();
  switch (builtin ? builtin->getKind() : BuiltinType::Void) {
  case BuiltinType::Float: return 3;
  case BuiltinType::Float16: return 16;
  case BuiltinType::Int: return 29;
  case BuiltinType::UInt: return 33;
  case BuiltinType::Short: return 37;
  case BuiltinType::UShort: return 41;
  case BuiltinType::Char_S:
  case BuiltinType::SChar: return 45;
  case BuiltinType::UChar: return 49;
  case BuiltinType::Bool: return 53;
  case BuiltinType::Long: return 81;
  case BuiltinType::ULong: return 85;
  case BuiltinType::BFloat16: return 121;
  default: return noType;
  }
}

ir::DataType vectorType(QualType element, uint64_t count) {
  return scalarType(element) == noType || count > 4 ? noType : scalarType(element) + count - 1;
}

ir::DataType dataTypeOf(QualType type) {
  if (const auto* vector = type->getAs<VectorType>())
    return vectorType(vector->getElementType(), vector->getNumElements());
  if (const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())) {
    const std::string name = record->getSpecializedTemplate()->getQualifiedNameAsString();
    const TemplateArgumentList& arguments = record->getTemplateArgs();
    const auto number = [&](unsigned index) { return arguments[index].getAsIntegral().getZExtValue(); };
    if (name == "metal::packed_vec") return vectorType(arguments[0].getAsType(), number(1));
    if (name == "metal::matrix" && !arguments[0].getAsType()->isBFloat16Type())
      return scalarType(arguments[0].getAsType()) + 4 + 3 * (number(1) - 2) + (number(2) - 2);
  }
  if (type->isRecordType()) return structType;
  if (type->isArrayType()) return arrayType;
  return type->isPointerType() ? pointerType : scalarType(type);
}

template <class... Values>
void refuse(const Decl& declaration, fmt::format_string<Values...> message, Values&&... values) {
  diagnose(declaration.getASTContext().getDiagnostics(), declaration.getLocation(), message,
           std::forward<Values>(values)...);
}

std::optional<uint32_t> numberIn(const Decl& declaration, std::string_view name, uint32_t least, uint32_t most) {
  const AnnotateAttr* attribute = findAttribute(declaration, name);
  if (!attribute) return std::nullopt;
  if (Expr::EvalResult result; operandOf(*attribute).EvaluateAsInt(result, declaration.getASTContext()))
    if (const llvm::APSInt& value = result.Val.getInt(); value >= least && value <= most) return value.getZExtValue();
  refuse(declaration, "[[{}]] needs a constant integer from {} to {}", name, least, most);
  return least;
}

std::string hostNameOf(const FunctionDecl& function) {
  if (const AnnotateAttr* attribute = findAttribute(function, hostNameAttribute)) {
    const auto* text = dyn_cast<StringLiteral>(&operandOf(*attribute));
    if (text && text->isOrdinary() && text->getLength() > 0 && !text->getString().contains('\0'))
      return text->getString().str();
    refuse(function, "[[host_name]] needs a string literal that is not empty");
  }
  std::string name;
  llvm::raw_string_ostream stream(name);
  function.getNameForDiagnostic(stream, function.getASTContext().getPrintingPolicy(), /*Qualified=*/true);
  return name;
}

// The table that describes a type to the host.
class TypeTable {
public:
  TypeTable(const ASTContext& context, QualType first) : context_(context) { placeOf(first); }

  std::vector<ir::Type> read() && {
    std::vector<ir::Type> types;
    while (types.size() < found_.size()) types.push_back(describe(found_[types.size()]));
    return types;
  }

private:
  uint32_t placeOf(QualType type) {
    const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
    if (record && !record->field_empty() &&
        record->getSpecializedTemplate()->getQualifiedNameAsString() == "metal::array")
      type = record->field_begin()->getType();
    const Type* canonical = type.getCanonicalType().getTypePtr();
    const auto [place, isNew] = places_.emplace(canonical, found_.size());
    if (isNew) found_.emplace_back(canonical, 0);
    return place->second;
  }

  ir::Type describe(QualType type) {
    ir::Type result{.dataType = type->isReferenceType() ? pointerType : dataTypeOf(type)};
    if (type->isIncompleteType() || type->isFunctionType()) return result;
    result.size = context_.getTypeSizeInChars(type).getQuantity();
    result.alignment = context_.getTypeAlignInChars(type).getQuantity();
    if (result.dataType == pointerType) {
      result.element = placeOf(type->getPointeeType());
      result.isReadOnly = type->getPointeeType().isConstant(context_);
    } else if (const auto* array = context_.getAsConstantArrayType(type)) {
      result.element = placeOf(array->getElementType());
      result.length = array->getZExtSize();
    } else if (result.dataType == structType) {
      addMembers(*type->getAsCXXRecordDecl(), 0, result);
    }
    return result;
  }

  // Those of its bases come first.
  void addMembers(const CXXRecordDecl& record, uint32_t start, ir::Type& structure) {
    for (const CXXBaseSpecifier& base : record.bases()) {
      const CXXRecordDecl* inherited = base.getType()->getAsCXXRecordDecl();
      if (!base.isVirtual())
        addMembers(*inherited, start + context_.getASTRecordLayout(&record).getBaseClassOffset(inherited).getQuantity(),
                   structure);
    }
    for (const FieldDecl* field : record.fields())
      structure.members.push_back({field->getNameAsString(), start + uint32_t(context_.getFieldOffset(field) / 8),
                                   numberIn(*field, idAttribute, 0, ir::noId - 1).value_or(ir::noId),
                                   placeOf(field->getType())});
  }

  const ASTContext& context_;
  std::vector<QualType> found_;
  std::map<const Type*, uint32_t> places_;
};

class KernelReader {
public:
  explicit KernelReader(const FunctionDecl& function) : context_(function.getASTContext()), kernel_{&function} {}

  Kernel read() && {
    const FunctionDecl& function = *kernel_.function;
    kernel_.info.name = hostNameOf(function);
    kernel_.info.maxThreadsPerThreadgroup = numberIn(function, maxThreadsAttribute, 1, UINT32_MAX).value_or(0);
    if (!function.getReturnType()->isVoidType()) refuse(function, "a kernel must return void");
    if (function.getNameAsString() == "main") refuse(function, "a function cannot be named 'main' in Metal");
    if (isa<CXXMethodDecl>(function)) refuse(function, "a kernel cannot be a member function");
    if (function.isVariadic()) refuse(function, "a kernel cannot take a variable number of arguments");
    for (const ParmVarDecl* parameter : function.parameters())
      readInput(*parameter, {.parameter = parameter->getFunctionScopeIndex()});
    assignIndices();
    return std::move(kernel_);
  }

private:
  void readInput(const ValueDecl& declaration, Input input) {
    const QualType type = declaration.getType();
    for (const auto* attribute : declaration.specific_attrs<AnnotateAttr>())
      if (const auto builtin = builtinNamed(attribute->getAnnotation())) input.builtin = builtin;
    if (findAttribute(declaration, functionConstantAttribute)) input.gate = gateOf(declaration);

    if (const RecordDecl* record = type->getAsRecordDecl())
      readMembers(declaration, *record, input);
    else if (input.builtin)
      readBuiltin(declaration, input);
    else if (type->isPointerType() || type->isLValueReferenceType())
      readArgument(declaration, input);
    else
      refuse(declaration,
             "the kernel argument '{}' must be a pointer or a reference, or have an attribute such as "
             "[[thread_position_in_grid]]",
             declaration.getNameAsString());
  }

  void readMembers(const ValueDecl& declaration, const RecordDecl& record, const Input& whole) {
    const auto* derived = dyn_cast<CXXRecordDecl>(&record);
    if (record.isUnion() || (derived && derived->getNumBases() > 0) || findAttribute(declaration, bufferAttribute))
      return refuse(declaration,
                    "the kernel argument '{}' must be a pointer or a reference into the device or "
                    "constant address space",
                    declaration.getNameAsString());
    for (const FieldDecl* field : record.fields()) {
      Input member = whole;
      member.offset = whole.offset.value_or(0) + context_.getFieldOffset(field) / 8;
      readInput(*field, member);
    }
  }

  void readBuiltin(const ValueDecl& declaration, Input input) {
    const auto* vector = declaration.getType()->getAs<VectorType>();
    const QualType element = vector ? vector->getElementType() : declaration.getType();
    input.axes = vector ? vector->getNumElements() : 1;
    input.bits = element->isIntegerType() ? context_.getTypeSize(element) : 0;
    const bool hasAxes = *input.builtin < ir::Builtin::ThreadIndexInThreadgroup;
    if ((input.bits != 16 && input.bits != 32) || input.axes > (hasAxes ? 3 : 1) || (vector && input.axes == 1))
      return refuse(declaration, "the built-in argument '{}' must be a uint or a ushort{}",
                    declaration.getNameAsString(), hasAxes ? ", or a vector of 2 or 3 of them" : "");
    if (hasAxes && axes_ != 0 && axes_ != input.axes)
      warn(context_.getDiagnostics(), declaration.getLocation(),
           "Metal requires a kernel's positions and sizes to be all scalars, or all vectors of one length");
    if (hasAxes) axes_ = input.axes;
    input.gate = nullptr;
    kernel_.inputs.push_back(input);
  }

  void readArgument(const ValueDecl& declaration, const Input& input) {
    const QualType target = declaration.getType()->getPointeeType();
    ir::Argument argument{.name = declaration.getNameAsString(),
                          .isReference = declaration.getType()->isReferenceType(),
                          .isReadOnly = target.isConstant(context_),
                          .typeName = target.getUnqualifiedType().getAsString(context_.getPrintingPolicy()),
                          .dataType = dataTypeOf(target)};
    switch (target.getAddressSpace()) {
    case LangAS::opencl_global: argument.kind = ir::ArgumentKind::DeviceBuffer; break;
    case LangAS::opencl_constant: argument.kind = ir::ArgumentKind::ConstantBuffer; break;
    case LangAS::opencl_local: argument.kind = ir::ArgumentKind::Threadgroup; break;
    default:
      return refuse(declaration,
                    "the kernel argument '{}' must be in the device, constant or threadgroup address space",
                    argument.name);
    }
    const bool isBuffer = argument.kind != ir::ArgumentKind::Threadgroup;
    const std::string_view wrong = isBuffer ? threadgroupAttribute : bufferAttribute;
    if (findAttribute(declaration, wrong))
      refuse(declaration, "[[{}]] does not suit the address space of '{}'", wrong, argument.name);
    argument.index = numberIn(declaration, isBuffer ? bufferAttribute : threadgroupAttribute, 0, lastArgumentIndex)
                         .value_or(unassigned);
    if (!target->isIncompleteType()) {
      argument.dataSize = context_.getTypeSizeInChars(target).getQuantity();
      argument.alignment = context_.getTypeAlignInChars(target).getQuantity();
    }
    if (llvm::is_contained({structType, arrayType, pointerType}, argument.dataType))
      argument.types = TypeTable(context_, target).read();
    if (argument.index != unassigned) {
      // Arguments that function constants choose between may share an index.
      const auto [other, isFree] = taken_.emplace(std::pair(isBuffer, argument.index), input.gate != nullptr);
      if (!isFree && !other->second && !input.gate)
        refuse(declaration, "'{}' has the index {}, as an earlier argument does", argument.name, argument.index);
    }
    kernel_.info.arguments.push_back(std::move(argument));
    kernel_.inputs.push_back(input);
  }

  static const VarDecl* gateOf(const ValueDecl& declaration) {
    const auto* name = dyn_cast<DeclRefExpr>(&operandOf(*findAttribute(declaration, functionConstantAttribute)));
    const auto* gate = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (gate && gate->isFileVarDecl() && gate->getType()->isIntegralOrEnumerationType()) return gate;
    refuse(declaration, "[[function_constant]] on an argument needs the name of a bool or an integer at program scope");
    return nullptr;
  }

  // An argument without an index takes the first that is free.
  void assignIndices() {
    for (ir::Argument& argument : kernel_.info.arguments) {
      if (argument.index != unassigned) continue;
      argument.index = 0;
      while (!taken_.emplace(std::pair(argument.kind != ir::ArgumentKind::Threadgroup, argument.index), false).second)
        ++argument.index;
      if (argument.index > lastArgumentIndex)
        return refuse(*kernel_.function, "no index from 0 to {} is left for '{}'", lastArgumentIndex, argument.name);
    }
  }

  const ASTContext& context_;
  Kernel kernel_;
  unsigned axes_ = 0;                               // of the last position or size
  std::map<std::pair<bool, uint32_t>, bool> taken_; // (is a buffer, index) to whether a gated argument has it
};

} // namespace

std::vector<Kernel> readKernels(ArrayRef<const FunctionDecl*> functions) {
  std::vector<Kernel> kernels;
  llvm::StringSet<> names;
  const bool anyRuns = llvm::any_of(functions, [](const FunctionDecl* each) { return !findUnsupported(*each); });
  for (const FunctionDecl* function : functions) {
    if (const auto unsupported = findUnsupported(*function)) {
      const ASTContext& context = function->getASTContext();
      const std::string name = hostNameOf(*function);
      const std::string message = fmt::format("'{}' cannot run: {}", name, unsupported->message());
      if (anyRuns)
        warn(context.getDiagnostics(), unsupported->where, message);
      else
        diagnose(context.getDiagnostics(), unsupported->where, "{}", message);
      if (unsupported->isStage) continue;
      kernels.push_back({.function = function,
                         .info = {.name = name},
                         .refusal = placeOf(unsupported->where, context.getSourceManager()) + ": error: " + message});
    } else {
      kernels.push_back(KernelReader(*function).read());
    }
    const std::string& name = kernels.back().info.name;
    if (!names.insert(name).second) refuse(*function, "another kernel is already named '{}'", name);
  }
  return kernels;
}

std::vector<ir::FunctionConstant> readFunctionConstants(ArrayRef<const VarDecl*> variables) {
  std::vector<ir::FunctionConstant> constants;
  std::map<uint32_t, const VarDecl*> owners;
  for (const VarDecl* variable : variables) {
    const QualType type = variable->getType();
    const ir::FunctionConstant& constant =
        constants.emplace_back(variable->getQualifiedNameAsString(),
                               *numberIn(*variable, functionConstantAttribute, 0, lastConstantIndex), dataTypeOf(type));
    if (constant.type == noType || !(type->isArithmeticType() || type->isEnumeralType() || type->isVectorType()))
      refuse(*variable, "a function constant must be a scalar or a vector");
    const VarDecl* owner = owners.emplace(constant.index, variable).first->second;
    if (owner->getCanonicalDecl() != variable->getCanonicalDecl())
      refuse(*variable, "the function constant '{}' already has the index {}", owner->getNameAsString(),
             constant.index);
  }
  return constants;
}

} // namespace metalloid::frontend
