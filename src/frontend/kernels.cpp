#include "frontend/kernels.hpp"

#include "frontend/attributes.hpp"
#include "frontend/diagnose.hpp"
#include "frontend/session.hpp"
#include "frontend/tensors.hpp"
#include "frontend/textures.hpp"
#include "frontend/unsupported.hpp"

#include <Metal/MTLTensor.hpp>
#include <Metalloid/DataTypes.hpp>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Sema/Sema.h>

#include <map>
#include <set>

namespace metalloid::frontend {
namespace {

using namespace clang;

constexpr uint32_t lastConstantIndex = 65535;

// Null unless the type is a scalar of Metal's, or an enumeration.
const Metalloid::ScalarType* scalarOf(QualType type, const ASTContext& context) {
  using enum Metalloid::ScalarType::Kind;
  if (const auto* enumeration = type->getAsEnumDecl()) type = enumeration->getIntegerType();
  if (type.isNull() || !type->isBuiltinType() || !type->isArithmeticType()) return nullptr;
  const auto kind = type->isBooleanType()         ? Bool
                    : type->isBFloat16Type()      ? BrainFloat
                    : type->isFloatingType()      ? Float
                    : type->isSignedIntegerType() ? Signed
                                                  : Unsigned;
  return Metalloid::findScalarType(kind, context.getTypeSizeInChars(type).getQuantity());
}

ir::DataType dataTypeOf(QualType type, const ASTContext& context) {
  const auto numeric = [&](QualType element, size_t rows = 1, size_t columns = 1) {
    const Metalloid::ScalarType* scalar = scalarOf(element, context);
    return scalar ? Metalloid::NumericType{*scalar, rows, columns}.dataType() : MTL::DataTypeNone;
  };
  if (textureOf(type)) return MTL::DataTypeTexture;
  if (isSampler(type)) return MTL::DataTypeSampler;
  if (const auto* vector = type->getAs<VectorType>())
    return numeric(vector->getElementType(), vector->getNumElements());
  if (const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())) {
    const std::string name = record->getSpecializedTemplate()->getQualifiedNameAsString();
    const TemplateArgumentList& arguments = record->getTemplateArgs();
    const auto number = [&](unsigned index) { return arguments[index].getAsIntegral().getZExtValue(); };
    if (name == "metal::visible_function_table") return MTL::DataTypeVisibleFunctionTable;
    if (isBoundTensor(type)) return MTL::DataTypeTensor;
    if (name == "metal::packed_vec") return numeric(arguments[0].getAsType(), number(1));
    if (name == "metal::matrix")
      if (const MTL::DataType matrix = numeric(arguments[0].getAsType(), number(2), number(1))) return matrix;
  }
  if (const TagDecl* format = type->getAsTagDecl()) {
    if (isTensorName(*format, "int4b_format")) return MTL::TensorDataTypeInt4;
    if (isTensorName(*format, "uint4b_format")) return MTL::TensorDataTypeUInt4;
  }
  if (type->isRecordType()) return MTL::DataTypeStruct;
  if (type->isArrayType()) return MTL::DataTypeArray;
  return type->isPointerType() ? MTL::DataTypePointer : numeric(type);
}

// A resource that is one word, which the host has made.
bool isHandle(ir::DataType type) {
  return llvm::is_contained(
      {MTL::DataTypeVisibleFunctionTable, MTL::DataTypeTensor, MTL::DataTypeTexture, MTL::DataTypeSampler}, type);
}

// The attribute that gives an argument its index in the table.
std::string_view attributeOf(ir::ArgumentTable table) {
  switch (table) {
  case ir::ArgumentTable::Buffers: return bufferAttribute;
  case ir::ArgumentTable::ThreadgroupMemory: return threadgroupAttribute;
  case ir::ArgumentTable::Textures: return textureAttribute;
  case ir::ArgumentTable::Samplers: return samplerAttribute;
  }
  __builtin_unreachable();
}

template <class... Values>
void refuse(const Decl& declaration, fmt::format_string<Values...> message, Values&&... values) {
  diagnose(declaration.getASTContext().getDiagnostics(), declaration.getLocation(), message,
           std::forward<Values>(values)...);
}

std::optional<uint32_t> numberIn(const Decl& declaration, std::string_view name, uint32_t least, uint32_t most,
                                 unsigned position = 0) {
  const AnnotateAttr* attribute = findAttribute(declaration, name);
  if (!attribute || position >= attribute->args_size()) return std::nullopt;
  if (Expr::EvalResult result; operandOf(*attribute, position).EvaluateAsInt(result, declaration.getASTContext()))
    if (const llvm::APSInt& value = result.Val.getInt(); value >= least && value <= most) return value.getZExtValue();
  refuse(declaration, "[[{}]] needs a constant integer from {} to {}", name, least, most);
  return least;
}

std::array<uint32_t, 3> requiredThreadsOf(const FunctionDecl& function) {
  std::array<uint32_t, 3> sizes{};
  const AnnotateAttr* attribute = findAttribute(function, requiredThreadsAttribute);
  if (!attribute) return sizes;
  if (attribute->args_size() > sizes.size())
    refuse(function, "[[{}]] takes at most three sizes", requiredThreadsAttribute);
  for (unsigned axis = 0; axis < sizes.size(); ++axis)
    sizes[axis] = numberIn(function, requiredThreadsAttribute, 0, UINT32_MAX, axis).value_or(1);
  return sizes;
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

// The source need not have instantiated a template that it only points to.
bool hasSize(QualType type) {
  Sema& sema = Session::current()->clang().getSema();
  const SourceManager& manager = sema.getSourceManager();
  sema.getDiagnostics().setSuppressAllDiagnostics(true);
  const bool isComplete = sema.isCompleteType(manager.getLocForStartOfFile(manager.getMainFileID()), type);
  sema.getDiagnostics().setSuppressAllDiagnostics(false);
  const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return isComplete && !(record && record->isInvalidDecl());
}

// The plain array inside a metal::array, or else the type itself.
QualType withoutArrayClass(QualType type) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  const bool isArray = record && hasSize(type) && !record->field_empty() &&
                       record->getSpecializedTemplate()->getQualifiedNameAsString() == "metal::array";
  return isArray ? record->field_begin()->getType() : type;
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
    const Type* canonical = withoutArrayClass(type).getCanonicalType().getTypePtr();
    const auto [place, isNew] = places_.emplace(canonical, found_.size());
    if (isNew) found_.emplace_back(canonical, 0);
    return place->second;
  }

  ir::Type describe(QualType type) {
    ir::Type result{.dataType =
                        type->isReferenceType() ? ir::DataType(MTL::DataTypePointer) : dataTypeOf(type, context_)};
    if (!hasSize(type) || type->isFunctionType()) return result;
    result.size = context_.getTypeSizeInChars(type).getQuantity();
    result.alignment = context_.getTypeAlignInChars(type).getQuantity();
    if (result.dataType == MTL::DataTypePointer) {
      result.element = placeOf(type->getPointeeType());
      result.isReadOnly = type->getPointeeType().isConstant(context_);
    } else if (const auto* array = context_.getAsConstantArrayType(type)) {
      result.element = placeOf(array->getElementType());
      result.length = array->getZExtSize();
    } else if (result.dataType == MTL::DataTypeStruct) {
      addMembers(*type->getAsCXXRecordDecl(), 0, result);
    } else if (result.dataType == MTL::DataTypeTensor) {
      addDimensions(tensorOf(type)->getTemplateArgs(), result);
    } else if (const auto texture = textureOf(type)) {
      result.texture = texture->traits;
      result.element = placeOf(texture->component);
      result.isReadOnly = texture->isReadOnly();
    }
    return result;
  }

  void addDimensions(const TemplateArgumentList& arguments, ir::Type& tensor) {
    const QualType element = arguments[0].getAsType();
    tensor.element = placeOf(element);
    tensor.isReadOnly = element.isConstant(context_);
    const auto* extents = dyn_cast_or_null<ClassTemplateSpecializationDecl>(arguments[1].getAsType()->getAsTagDecl());
    if (!extents || !isTensorName(*extents, "extents")) return;
    for (const TemplateArgument& extent : extents->getTemplateArgs()[1].pack_elements())
      tensor.members.push_back({.offset = uint32_t(extent.getAsIntegral().getLimitedValue(ir::dynamicExtent)),
                                .type = placeOf(extents->getTemplateArgs()[0].getAsType())});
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

// Whether it has a value once the function constants have theirs.
bool isOfProgramScope(const Stmt* part) {
  const auto* name = dyn_cast_or_null<DeclRefExpr>(part);
  const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (variable && (!variable->isFileVarDecl() || builtinOf(*variable) || isBinding(*variable))) return false;
  return !part || llvm::all_of(part->children(), isOfProgramScope);
}

// The operand of the attribute, if it depends on function constants.
const Expr* computedIndex(const Decl& declaration, std::string_view name) {
  const AnnotateAttr* attribute = findAttribute(declaration, name);
  const Expr* index = attribute ? &operandOf(*attribute) : nullptr;
  return index && index->getType()->isIntegralOrEnumerationType() &&
                 !index->isEvaluatable(declaration.getASTContext()) && isOfProgramScope(index)
             ? index
             : nullptr;
}

// Each argument with the input that it is.
auto boundInputs(Kernel& kernel) {
  return llvm::zip(llvm::make_filter_range(kernel.inputs, [](const Input& input) { return !input.builtin; }),
                   kernel.info.arguments);
}

// An argument without an index takes the first that is free.
void assignIndices(Kernel& kernel) {
  std::set<std::pair<ir::ArgumentTable, uint32_t>> taken;
  for (const auto& [input, argument] : boundInputs(kernel))
    if (!input.takesFreeIndex && !input.index) taken.emplace(tableOf(argument.kind), argument.index);
  for (const auto& [input, argument] : boundInputs(kernel)) {
    if (!input.takesFreeIndex) continue;
    argument.index = 0;
    while (!taken.emplace(tableOf(argument.kind), argument.index).second) ++argument.index;
    if (const uint32_t last = lastIndexOf(tableOf(argument.kind)); argument.index > last)
      return refuse(*kernel.function, "no index from 0 to {} is left for '{}'", last, argument.name);
  }
}

class KernelReader {
public:
  explicit KernelReader(const ASTContext& context) : context_(context) {}

  std::optional<ProgramInput> read(const VarDecl& variable) && {
    if (const auto builtin = builtinOf(variable))
      readBuiltin(variable, {.builtin = builtin});
    else if (variable.getType()->isPointerType() || variable.getType()->isLValueReferenceType())
      readArgument(variable, {});
    else if (isBoundTensor(variable.getType()) || textureOf(variable.getType()) || isSampler(variable.getType()))
      readHandles(variable, variable.getType(), {});
    else
      refuse(variable, "the binding '{}' must be a pointer or a reference", variable.getNameAsString());
    if (kernel_.inputs.empty()) return std::nullopt;
    const Input& input = kernel_.inputs.front();
    if (input.index) refuse(variable, "a binding at program scope needs an index that no function constant decides");
    return ProgramInput{&variable, input, input.builtin ? ir::Argument() : kernel_.info.arguments.front()};
  }

  Kernel read(const FunctionDecl& function) && {
    kernel_.function = &function;
    kernel_.info.name = hostNameOf(function);
    kernel_.info.maxThreadsPerThreadgroup = numberIn(function, maxThreadsAttribute, 1, UINT32_MAX).value_or(0);
    kernel_.info.requiredThreadsPerThreadgroup = requiredThreadsOf(function);
    if (!function.getReturnType()->isVoidType()) refuse(function, "a kernel must return void");
    if (function.getNameAsString() == "main") refuse(function, "a function cannot be named 'main' in Metal");
    if (isa<CXXMethodDecl>(function)) refuse(function, "a kernel cannot be a member function");
    if (function.isVariadic()) refuse(function, "a kernel cannot take a variable number of arguments");
    for (const ParmVarDecl* parameter : function.parameters())
      readInput(*parameter, {.parameter = parameter->getFunctionScopeIndex()});
    assignIndices(kernel_);
    return std::move(kernel_);
  }

private:
  void readInput(const ValueDecl& declaration, Input input) {
    const QualType type = declaration.getType();
    if (const auto builtin = builtinOf(declaration)) input.builtin = builtin;
    if (findAttribute(declaration, functionConstantAttribute)) input.gate = gateOf(declaration);

    if (const QualType element = context_.getBaseElementType(withoutArrayClass(type));
        isHandle(dataTypeOf(element, context_)))
      readHandles(declaration, element, input);
    else if (tensorOf(type))
      refuse(declaration, "the kernel argument '{}' must be a tensor_handle, with no tensor_offset",
             declaration.getNameAsString());
    else if (const RecordDecl* record = type->getAsRecordDecl())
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
    input.gate = nullptr;
    kernel_.inputs.push_back(input);
  }

  // An array of them takes an index for each.
  void readHandles(const ValueDecl& declaration, QualType handle, Input input) {
    constexpr uint32_t word = sizeof(uint64_t);
    const uint32_t count = context_.getTypeSizeInChars(declaration.getType()).getQuantity() / word;
    const auto texture = textureOf(handle);
    const ir::ArgumentKind kind = texture             ? ir::ArgumentKind::Texture
                                  : isSampler(handle) ? ir::ArgumentKind::Sampler
                                                      : ir::ArgumentKind::ConstantBuffer;
    for (uint32_t place = 0; place < count; ++place) {
      input.offset = input.offset.value_or(0) + (place == 0 ? 0 : word);
      addArgument(
          declaration, input,
          {.name = declaration.getNameAsString(),
           .kind = kind,
           .index = place,
           .isReadOnly = !texture || texture->isReadOnly(),
           .typeName = handle.getUnqualifiedType().getAsString(context_.getPrintingPolicy()),
           .dataType = dataTypeOf(handle, context_),
           .dataSize = word,
           .alignment = word,
           .types = texture || tensorOf(handle) ? TypeTable(context_, handle).read() : std::vector<ir::Type>()});
    }
  }

  void readArgument(const ValueDecl& declaration, const Input& input) {
    const QualType target = declaration.getType()->getPointeeType();
    ir::Argument argument{.name = declaration.getNameAsString(),
                          .isReference = declaration.getType()->isReferenceType(),
                          .isReadOnly = target.isConstant(context_),
                          .typeName = target.getUnqualifiedType().getAsString(context_.getPrintingPolicy()),
                          .dataType = dataTypeOf(target, context_)};
    switch (target.getAddressSpace()) {
    case LangAS::opencl_global: argument.kind = ir::ArgumentKind::DeviceBuffer; break;
    case LangAS::opencl_constant: argument.kind = ir::ArgumentKind::ConstantBuffer; break;
    case LangAS::opencl_local: argument.kind = ir::ArgumentKind::Threadgroup; break;
    default:
      return refuse(declaration,
                    "the kernel argument '{}' must be in the device, constant or threadgroup address space",
                    argument.name);
    }
    if (hasSize(target)) {
      argument.dataSize = context_.getTypeSizeInChars(target).getQuantity();
      argument.alignment = context_.getTypeAlignInChars(target).getQuantity();
    }
    // To the host, handles behind a pointer are an argument buffer like any other.
    if (isHandle(argument.dataType)) argument.dataType = MTL::DataTypeStruct;
    if (llvm::is_contained({MTL::DataTypeStruct, MTL::DataTypeArray, MTL::DataTypePointer}, argument.dataType))
      argument.types = TypeTable(context_, target).read();
    addArgument(declaration, input, std::move(argument));
  }

  // The argument's index so far counts from the one that the declaration gives.
  void addArgument(const ValueDecl& declaration, Input input, ir::Argument argument) {
    const ir::ArgumentTable table = ir::tableOf(argument.kind);
    const uint32_t last = ir::lastIndexOf(table);
    for (const std::string_view attribute : bindingAttributes)
      if (attribute != attributeOf(table) && findAttribute(declaration, attribute))
        refuse(declaration, "[[{}]] does not suit the {} of '{}'", attribute,
               attribute == threadgroupAttribute || table == ir::ArgumentTable::ThreadgroupMemory ? "address space"
                                                                                                  : "type",
               argument.name);
    input.index = computedIndex(declaration, attributeOf(table));
    input.takesFreeIndex = !findAttribute(declaration, attributeOf(table));
    if (!input.index) argument.index += numberIn(declaration, attributeOf(table), 0, last).value_or(0);
    if (argument.index > last)
      refuse(declaration, "'{}' needs indices past the last, which is {}", argument.name, last);
    if (!input.index && !input.takesFreeIndex) {
      // Arguments that function constants choose between may share an index.
      const auto [other, isFree] = taken_.emplace(std::pair(table, argument.index), input.gate != nullptr);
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

  const ASTContext& context_;
  Kernel kernel_;
  std::map<std::pair<ir::ArgumentTable, uint32_t>, bool> taken_; // for each index, whether a gated argument has it
};

} // namespace

std::vector<ProgramInput> readProgramInputs(ArrayRef<const VarDecl*> variables) {
  std::vector<ProgramInput> inputs;
  for (const VarDecl* variable : variables)
    if (auto input = KernelReader(variable->getASTContext()).read(*variable)) inputs.push_back(std::move(*input));
  return inputs;
}

void addBinding(Kernel& kernel, const ProgramInput& binding) {
  for (const auto& [input, argument] : boundInputs(kernel)) {
    if (input.takesFreeIndex || input.index || argument.index != binding.argument.index ||
        tableOf(argument.kind) != tableOf(binding.argument.kind))
      continue;
    if (argument.kind != binding.argument.kind || input.gate)
      refuse(*binding.variable, "'{}' has the index {}, as '{}' does in the kernel '{}'", binding.argument.name,
             argument.index, argument.name, kernel.info.name);
    argument.isReadOnly &= binding.argument.isReadOnly;
    return;
  }
  kernel.inputs.push_back(binding.input);
  kernel.info.arguments.push_back(binding.argument);
  assignIndices(kernel);
}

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
      kernels.push_back(KernelReader(function->getASTContext()).read(*function));
    }
    const std::string& name = kernels.back().info.name;
    if (!names.insert(name).second) refuse(*function, "another kernel is already named '{}'", name);
  }
  return kernels;
}

std::vector<VisibleFunction> readVisibleFunctions(ArrayRef<const FunctionDecl*> functions) {
  std::vector<VisibleFunction> visible;
  for (const FunctionDecl* function : functions) visible.push_back({function, hostNameOf(*function)});
  return visible;
}

std::vector<ir::FunctionConstant> readFunctionConstants(ArrayRef<const VarDecl*> variables) {
  std::vector<ir::FunctionConstant> constants;
  std::map<uint32_t, const VarDecl*> owners;
  for (const VarDecl* variable : variables) {
    const QualType type = variable->getType();
    const ir::FunctionConstant& constant = constants.emplace_back(
        variable->getQualifiedNameAsString(), *numberIn(*variable, functionConstantAttribute, 0, lastConstantIndex),
        dataTypeOf(type, variable->getASTContext()));
    if (constant.type == MTL::DataTypeNone ||
        !(type->isArithmeticType() || type->isEnumeralType() || type->isVectorType()))
      refuse(*variable, "a function constant must be a scalar or a vector");
    const VarDecl* owner = owners.emplace(constant.index, variable).first->second;
    if (owner->getCanonicalDecl() != variable->getCanonicalDecl())
      refuse(*variable, "the function constant '{}' already has the index {}", owner->getNameAsString(),
             constant.index);
  }
  return constants;
}

} // namespace metalloid::frontend
