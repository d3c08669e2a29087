#pragma once

#include "calling/image.hpp"
#include "calling/program.hpp"

#include <memory>

namespace metalloid::calling {

struct Argument {
  enum class Kind {
    Unbound,
    Value, // bytes that are copied as the work is encoded
    Array,
    Length, // of threadgroup memory
    Textures,
    Samplers
  };

  Kind kind = Kind::Unbound;
  Memory memory;
  size_t offset = 0; // of the place in an array's memory that the kernel's pointer gets

  // These have an element for each of the parameter's, which is null if it stays unbound.
  std::vector<std::shared_ptr<Image>> images;
  std::vector<NS::SharedPtr<MTL::SamplerDescriptor>> samplers;
};

// A value has at most this many bytes.
constexpr size_t largestValue = 4096;

// The argument for a threadgroup parameter.
Argument threadgroupMemory(const Parameter& parameter, uint64_t elements);

struct Grid {
  MTL::Size size{1, 1, 1};
  bool countsThreadgroups = false; // else threads
  std::optional<MTL::Size> threadgroup;
};

using Constants = std::map<std::string, std::vector<Number>>;

// Safe to share between threads.
class Kernel {
public:
  Kernel(std::shared_ptr<Program> program, std::string name, const Constants& constants);

  const std::string& name() const { return name_; }
  const std::vector<Parameter>& parameters() const { return parameters_; }

  // As "twice(float* x, float* y)".
  std::string signature() const;

  // Throws a WrongType if there is none.
  size_t positionOf(std::string_view parameter) const;

  // As "twice: parameter 'x'".
  std::string subject(const Parameter& parameter) const;

  // A thread for each texel of the first texture that the kernel writes to, if there is one.
  std::optional<MTL::Size> defaultGrid(std::span<const Argument> arguments) const;

  // There is an argument for each parameter. The result is that of Queue::submit.
  double run(Queue& queue, std::span<const Argument> arguments, const Grid& grid, Queue::Until until);

private:
  void setConstants(const MTL::Function* function, const Constants& constants);
  MTL::ComputePipelineState* pipelineOn(MTL::Device* device);

  const std::shared_ptr<Program> program_;
  const std::string name_;
  const NS::SharedPtr<MTL::FunctionConstantValues> constants_;
  std::vector<Parameter> parameters_;
  std::mutex mutex_;
  std::map<MTL::Device*, NS::SharedPtr<MTL::ComputePipelineState>> pipelines_;
};

} // namespace metalloid::calling
