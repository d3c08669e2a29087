// Functions, and the constants that they are specialised with.
#include "engine/records.hpp"
#include "foundation/probe.hpp"
#include "metal/background.hpp"
#include "metal/code/binary_archive.hpp"
#include "metal/code/library.hpp"
#include "passes/prepare/specialize.hpp"
#include "support/run_compiler.hpp"

#include <Metalloid/DataTypes.hpp>

namespace metalloid::runtime {
namespace {

// The bytes from one value to the next. It is 0 for a type that no function constant can have.
size_t strideOf(MTL::DataType type) {
  const auto numeric = Metalloid::NumericType::of(type);
  return numeric && numeric->columns == 1 ? numeric->size() : 0;
}

std::string nameOf(ir::DataType type) {
  const auto numeric = Metalloid::NumericType::of(MTL::DataType(type));
  return numeric ? numeric->name() : fmt::format("data type {}", type);
}

} // namespace

template <> struct State<MTL::FunctionConstantValues> : Copyable<MTL::FunctionConstantValues> {
  void set(std::string_view name, NS::UInteger index, MTL::DataType type, const void* value) {
    if (!value) fail("the value is null");
    if (index > UINT32_MAX) fail("no function constant has the index {}", index);
    std::string bytes(strideOf(type), '\0');
    // The program's vector of three may have no fourth place.
    if (const auto numeric = Metalloid::NumericType::of(type); !bytes.empty())
      std::memcpy(bytes.data(), value, numeric->rows * numeric->scalar.size);
    std::erase_if(values, [&](const auto& earlier) { return earlier.name == name && earlier.index == index; });
    values.push_back({std::string(name), uint32_t(index), ir::DataType(type), std::move(bytes)});
  }

  std::vector<ir::ConstantValue> values;
};

template <> struct State<MTL::FunctionConstant> : Object {
  State(const MTL::Function* user, const ir::FunctionConstant& declared)
      : function(retained(user)), constant(declared), name(makeString(declared.name)) {}

  Ref<MTL::Function> function;
  ir::FunctionConstant constant;
  Ref<NS::String> name;
};

template <> struct State<MTL::FunctionDescriptor> : Copyable<MTL::FunctionDescriptor> {
  Ref<NS::String> name, specializedName;
  Ref<MTL::FunctionConstantValues> constantValues;
  MTL::FunctionOptions options = MTL::FunctionOptionNone;
  Ref<NS::Array> binaryArchives;
};

State<MTL::Function>::State(const MTL::Library* source, std::string_view hostName)
    : DeviceChild(source->device()), library(retained(source)), declaredName(hostName),
      kernel(code().findKernel(hostName)), name(makeString(hostName)) {}

std::string State<MTL::Function>::key() const { return engine::functionKey(code(), declaredName, constants); }

// The high bit keeps it apart from the small numbers that a kernel's own functions get.
uint64_t State<MTL::Function>::pointerValue() const {
  return std::stoull(key().substr(0, 15), nullptr, 16) | uint64_t(1) << 60;
}

namespace {

// This reads the function's code, so it is put off until the program asks for what only that can tell.
std::vector<passes::ConstantUse> constantUsesOf(const State<MTL::Function>& function) {
  std::vector<passes::ConstantUse> uses;
  runCompiler(fmt::format("function '{}'", function.declaredName), [&] {
    uses = passes::constantUses(
        function.code(), function.kernel ? passes::entryOf(*function.kernel)
                                         : passes::exportOf(function.code(), ir::visibleSymbol(function.declaredName)));
  });
  return uses;
}

std::vector<ir::FunctionConstant> constantsOf(const State<MTL::Function>& function) {
  if (function.kernel) return function.kernel->constants;
  std::vector<ir::FunctionConstant> constants;
  if (!function.code().functionConstants().empty())
    for (const passes::ConstantUse& use : constantUsesOf(function)) constants.push_back(use.constant);
  return constants;
}

// The values that the function has a use for, in a fixed order, so that others do not make a different pipeline of it.
std::vector<ir::ConstantValue> valuesFor(const State<MTL::Function>& function,
                                         std::span<const ir::ConstantValue> given) {
  std::vector<ir::ConstantValue> values;
  for (const ir::FunctionConstant& constant : constantsOf(function)) {
    const auto last = std::find_if(given.rbegin(), given.rend(), [&](const ir::ConstantValue& value) {
      return value.name.empty() ? value.index == constant.index : value.name == constant.name;
    });
    if (last == given.rend()) continue;
    if (last->type != constant.type)
      fail("function constant '{}' at index {} has type {}, but the value given has type {}", constant.name,
           constant.index, nameOf(constant.type), nameOf(last->type));
    values.push_back({"", constant.index, constant.type, last->bytes});
  }
  return values;
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::FunctionConstantValues)

void MTL::FunctionConstantValues::setConstantValue(const void* value, DataType type, NS::UInteger index) {
  with(this, [&](auto& self) { self.set("", index, type, value); });
}

void MTL::FunctionConstantValues::setConstantValue(const void* value, DataType type, const NS::String* name) {
  with(this, [&](auto& self) {
    if (textOf(name).empty()) fail("the name is null or empty");
    self.set(textOf(name), 0, type, value);
  });
}

void MTL::FunctionConstantValues::setConstantValues(const void* values, DataType type, NS::Range indices) {
  with(this, [&](auto& self) {
    const size_t stride = strideOf(type);
    for (NS::UInteger i = 0; i < indices.length; ++i)
      self.set("", indices.location + i, type, static_cast<const char*>(values) + i * stride);
  });
}

void MTL::FunctionConstantValues::reset() {
  with(this, [](auto& self) { self.values.clear(); });
}

METALLOID_GETTER(MTL::FunctionConstant, NS::String*, name, self.name.get())
METALLOID_GETTER(MTL::FunctionConstant, NS::UInteger, index, self.constant.index)
METALLOID_GETTER(MTL::FunctionConstant, MTL::DataType, type, DataType(self.constant.type))

bool MTL::FunctionConstant::required() const {
  return with(this, [](auto& self) {
    return std::ranges::any_of(constantUsesOf(stateOf(self.function)), [&](const passes::ConstantUse& use) {
      return use.isRequired && use.constant == self.constant;
    });
  });
}

METALLOID_ALLOC_AND_INIT(MTL::FunctionDescriptor)
METALLOID_OBJECT_PROPERTY(MTL::FunctionDescriptor, NS::String, name, setName, copied)
METALLOID_OBJECT_PROPERTY(MTL::FunctionDescriptor, NS::String, specializedName, setSpecializedName, copied)
METALLOID_OBJECT_PROPERTY(MTL::FunctionDescriptor, MTL::FunctionConstantValues, constantValues, setConstantValues,
                          copied)
METALLOID_PROPERTY(MTL::FunctionDescriptor, MTL::FunctionOptions, options, setOptions)
METALLOID_OBJECT_PROPERTY(MTL::FunctionDescriptor, NS::Array, binaryArchives, setBinaryArchives, copied)

MTL::FunctionDescriptor* MTL::FunctionDescriptor::functionDescriptor() { return alloc()->autorelease(); }

METALLOID_DEVICE_CHILD(MTL::Function)
METALLOID_GETTER(MTL::Function, NS::String*, name, self.name.get())
METALLOID_GETTER(MTL::Function, MTL::FunctionType, functionType, self.kernel ? FunctionTypeKernel : FunctionTypeVisible)
METALLOID_GETTER(MTL::Function, MTL::FunctionOptions, options, self.options)

NS::Dictionary* MTL::Function::functionConstantsDictionary() const {
  return with(this, [](auto& self) {
    auto dictionary = make<NS::Dictionary>();
    for (const ir::FunctionConstant& constant : constantsOf(self))
      stateOf(dictionary).set(makeString(constant.name), make<FunctionConstant>(handleOf(self), constant));
    return autoreleased(std::move(dictionary));
  });
}

MTL::Function* MTL::Library::newFunction(const NS::String* name) {
  Function* function = newFunction(name, nullptr, nullptr);
  if (function) stateOf(function).isSpecialized = false;
  return function;
}

MTL::Function* MTL::Library::newFunction(const NS::String* name, const FunctionConstantValues* values,
                                         NS::Error** error) {
  return with(this, [&](auto& self) -> Function* {
    if (!self.code->findKernel(textOf(name)) && !self.code->findDefinition(ir::visibleSymbol(textOf(name)))) {
      const std::string cause = fmt::format("the library has no kernel named '{}'", textOf(name));
      if (error)
        *error = autoreleased(makeError(LibraryErrorDomain, LibraryErrorFunctionNotFound, cause));
      else
        explainOnce("newFunction", cause);
      return nullptr;
    }
    return reporting(error, LibraryErrorDomain, LibraryErrorCompileFailure, [&] {
      auto function = make<Function>(this, textOf(name));
      if (values) stateOf(function).constants = valuesFor(stateOf(function), stateOf(values).values);
      return owned(std::move(function));
    });
  });
}

MTL::Function* MTL::Library::newFunction(const FunctionDescriptor* descriptor, NS::Error** error) {
  auto function = NS::TransferPtr(newFunction(descriptor->name(), descriptor->constantValues(), error));
  return with(function.get(), [&](auto& made) -> Function* {
    if (descriptor->specializedName()) made.name = retained(descriptor->specializedName());
    made.options = descriptor->options();
    if ((made.options & FunctionOptionFailOnBinaryArchiveMiss) &&
        !findArchived(descriptor->binaryArchives(), made.key()))
      return reportArchiveMiss(descriptor->name(), error);
    return owned(function);
  });
}

void MTL::Library::newFunction(const NS::String* name, const FunctionConstantValues* values,
                               const FunctionCompletionHandlerFunction& handler) {
  const auto descriptor = NS::TransferPtr(FunctionDescriptor::alloc());
  descriptor->setName(name);
  descriptor->setConstantValues(values);
  newFunction(descriptor.get(), handler);
}

void MTL::Library::newFunction(const FunctionDescriptor* descriptor, const FunctionCompletionHandlerFunction& handler) {
  with(this, [&](auto&) {
    const auto create = [library = retained(this), descriptor = copied(descriptor)](NS::Error** error) {
      return library->newFunction(descriptor.get(), error);
    };
    compileInBackground(create, handler);
  });
}
