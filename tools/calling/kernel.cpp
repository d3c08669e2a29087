#include "calling/kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace metalloid::calling {
namespace {

// A SIMD-group lies along x. What is left of the threads goes to y, then z, and then back to x.
MTL::Size defaultThreadgroup(const Grid& grid, const MTL::ComputePipelineState* pipeline) {
  if (const MTL::Size required = pipeline->requiredThreadsPerThreadgroup(); required.width != 0) return required;
  size_t left = std::bit_floor(std::min<size_t>(256, pipeline->maxTotalThreadsPerThreadgroup()));
  if (grid.countsThreadgroups) return {left, 1, 1};
  const auto take = [&](size_t wanted) {
    const size_t taken = std::bit_ceil(std::clamp<size_t>(wanted, 1, left));
    left /= taken;
    return taken;
  };
  const size_t width = take(std::min<size_t>(grid.size.width, pipeline->threadExecutionWidth()));
  const size_t height = take(grid.size.height), depth = take(grid.size.depth);
  return {width * left, height, depth};
}

using Textures = std::vector<NS::SharedPtr<MTL::Texture>>;

// Metal takes bytes only for what is declared read-only.
void bindValue(MTL::ComputeCommandEncoder* encoder, const Parameter& parameter, const Memory& value) {
  if (parameter.isReadOnly || value.size == 0) return encoder->setBytes(value.data, value.size, parameter.index);
  const auto copy =
      NS::TransferPtr(encoder->device()->newBuffer(value.data, value.size, MTL::ResourceStorageModeShared));
  encoder->setBuffer(copy.get(), 0, parameter.index);
}

void bindArgument(MTL::ComputeCommandEncoder* encoder, const Parameter& parameter, const Argument& argument,
                  const Buffers::Place& place, const Textures& textures) {
  size_t index = parameter.index;
  switch (argument.kind) {
  case Argument::Kind::Unbound: return;
  case Argument::Kind::Value: return bindValue(encoder, parameter, argument.memory);
  case Argument::Kind::Array:
    // No buffer is empty.
    if (!place.buffer) return encoder->setBytes(nullptr, 0, index);
    return encoder->setBuffer(place.buffer.get(), place.offset + argument.offset, index);
  case Argument::Kind::Length: return encoder->setThreadgroupMemoryLength(argument.memory.size, index);
  case Argument::Kind::Textures:
    for (const auto& texture : textures) encoder->setTexture(texture.get(), index++);
    return;
  case Argument::Kind::Samplers:
    for (const auto& sampler : argument.samplers)
      encoder->setSamplerState(sampler ? encoder->device()->newSamplerState(sampler.get())->autorelease() : nullptr,
                               index++);
  }
}

std::string listed(const std::vector<std::string>& names) {
  constexpr size_t most = 20;
  if (names.empty()) return "none";
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + std::min(names.size(), most), ", "),
                     names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

} // namespace

Argument threadgroupMemory(const Parameter& parameter, uint64_t elements) {
  constexpr size_t unit = 16;
  if (elements > UINT32_MAX) throw std::invalid_argument(fmt::format("{} elements do not fit", elements));
  const size_t bytes = elements * std::max<size_t>(parameter.element.size, 1);
  return {Argument::Kind::Length, {.size = (bytes + unit - 1) / unit * unit}};
}

Kernel::Kernel(std::shared_ptr<Program> program, std::string name, const Constants& constants)
    : program_(std::move(program)), name_(std::move(name)),
      constants_(NS::TransferPtr(MTL::FunctionConstantValues::alloc()->init())) {
  const auto pool = newPool();
  MTL::Device* cpu = openDevice("cpu");
  if (std::ranges::count(program_->kernelNames(), name_) == 0)
    throw std::invalid_argument(
        fmt::format("there is no kernel '{}'; the library has {}", name_, listed(program_->kernelNames())));
  setConstants(NS::TransferPtr(program_->on(cpu)->newFunction(string(name_))).get(), constants);
  const MTL::ComputePipelineReflection* reflection = pipelineOn(cpu)->reflection();
  for (size_t i = 0; i < reflection->bindings()->count(); ++i)
    parameters_.emplace_back(reflection->bindings()->object<MTL::Binding>(i),
                             reflection->arguments()->object<MTL::Argument>(i));
}

void Kernel::setConstants(const MTL::Function* function, const Constants& constants) {
  const NS::Dictionary* declared = function->functionConstantsDictionary();
  for (const auto& [name, numbers] : constants) {
    const auto* constant = declared->object<MTL::FunctionConstant>(string(name));
    if (!constant) {
      std::vector<std::string> names;
      for (auto* keys = declared->keyEnumerator<NS::String>(); const NS::String* key = keys->nextObject();)
        names.emplace_back(key->utf8String());
      throw WrongType(fmt::format("{} uses no function constant '{}'; it uses {}", name_, name, listed(names)));
    }
    const Element element(constant->type(), "", 0);
    concerning([&] { return fmt::format("{}: function constant '{}'", name_, name); },
               [&] {
                 if (numbers.size() != element.numbers())
                   throw std::invalid_argument(
                       fmt::format("{} numbers do not make one {}", numbers.size(), element.name));
                 constants_->setConstantValue(element.pack(numbers).data(), constant->type(), constant->index());
               });
  }
}

MTL::ComputePipelineState* Kernel::pipelineOn(MTL::Device* device) {
  const std::lock_guard lock(mutex_);
  auto& pipeline = pipelines_[device];
  if (pipeline) return pipeline.get();
  const auto pool = newPool();
  const auto function = created<CompileFailure>(
      [&](NS::Error** error) { return program_->on(device)->newFunction(string(name_), constants_.get(), error); });
  pipeline = created<CompileFailure>([&](NS::Error** error) {
    MTL::ComputePipelineReflection* reflection = nullptr;
    return device->newComputePipelineState(function.get(), MTL::PipelineOptionBindingInfo, &reflection, error);
  });
  return pipeline.get();
}

std::string Kernel::signature() const {
  std::vector<std::string> declarations(parameters_.size());
  std::ranges::transform(parameters_, declarations.begin(), &Parameter::declaration);
  return fmt::format("{}({})", name_, fmt::join(declarations, ", "));
}

size_t Kernel::positionOf(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters_, parameter, &Parameter::name);
  if (found == parameters_.end()) throw WrongType(fmt::format("{} has no parameter '{}'", signature(), parameter));
  return found - parameters_.begin();
}

std::string Kernel::subject(const Parameter& parameter) const {
  return fmt::format("{}: parameter '{}'", name_, parameter.name);
}

std::optional<MTL::Size> Kernel::defaultGrid(std::span<const Argument> arguments) const {
  for (size_t i = 0; i < arguments.size(); ++i)
    for (const auto& image : arguments[i].images)
      if (image && parameters_[i].isWritten) return image->grid();
  return std::nullopt;
}

double Kernel::run(Queue& queue, std::span<const Argument> arguments, const Grid& grid, Queue::Until until) {
  const MTL::ComputePipelineState* pipeline = pipelineOn(queue.device());
  std::vector<Memory> arrays(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i)
    if (arguments[i].kind == Argument::Kind::Array) arrays[i] = arguments[i].memory;
  for (const Argument& argument : arguments)
    for (const auto& image : argument.images) arrays.push_back(image ? image->load() : Memory());
  const Buffers buffers(queue.device(), arrays);
  const double seconds = queue.submit(until, [&](MTL::CommandBuffer* commands) {
    std::vector<Textures> textures(arguments.size());
    for (size_t i = 0, piece = arguments.size(); i < arguments.size(); ++i)
      for (const auto& image : arguments[i].images) {
        textures[i].push_back(image ? image->texture(buffers[piece], commands) : nullptr);
        ++piece;
      }
    MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
    encoder->setComputePipelineState(pipeline);
    // Parameters that function constants choose between may share an index, which goes to the one in use.
    for (const bool isUsed : {false, true})
      for (size_t i = 0; i < arguments.size(); ++i)
        if (parameters_[i].isUsed == isUsed)
          bindArgument(encoder, parameters_[i], arguments[i], buffers[i], textures[i]);
    const MTL::Size threadgroup = grid.threadgroup ? *grid.threadgroup : defaultThreadgroup(grid, pipeline);
    if (grid.countsThreadgroups)
      encoder->dispatchThreadgroups(grid.size, threadgroup);
    else
      encoder->dispatchThreads(grid.size, threadgroup);
    encoder->endEncoding();
  });
  for (const Argument& argument : arguments)
    for (const auto& image : argument.images)
      if (image) image->store();
  return seconds;
}

} // namespace metalloid::calling
