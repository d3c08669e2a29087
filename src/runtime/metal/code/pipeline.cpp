#include "metal/code/pipeline.hpp"

#include "metal/background.hpp"
#include "metal/code/binary_archive.hpp"
#include "metal/code/reflection.hpp"
#include "support/run_compiler.hpp"

#include <Metalloid/Metalloid.hpp>

namespace metalloid::runtime {
namespace {

bool differ(MTL::Size a, MTL::Size b) { return a.width != b.width || a.height != b.height || a.depth != b.depth; }

std::string spelled(MTL::Size size) { return fmt::format("{} x {} x {}", size.width, size.height, size.depth); }

MTL::Size requiredThreadsOf(const ir::KernelInfo& kernel, MTL::Size described) {
  const auto declared = std::make_from_tuple<MTL::Size>(kernel.requiredThreadsPerThreadgroup);
  if (declared.width == 0) return described;
  if (described.width != 0 && differ(declared, described))
    fail("kernel '{}' requires threadgroups of {}, and the descriptor of {}", kernel.name, spelled(declared),
         spelled(described));
  return declared;
}

} // namespace

WholeKernel::WholeKernel(const PipelineSource& source) {
  const auto& function = stateOf(source.computeFunction);
  if (source.linkage.isEmpty()) {
    library = stateOf(function.library).code;
    constants = function.constants;
  } else {
    library = ir::Library::open(engine::cached("linked", source.key(), [&] {
      std::string bytes;
      runCompiler(fmt::format("kernel '{}'", function.declaredName),
                  [&] { bytes = passes::link(function.code(), *function.kernel, function.constants, source.linkage); });
      return bytes;
    }));
  }
  info = library->findKernel(function.declaredName);
}

State<MTL::ComputePipelineState>::State(MTL::Device* maker, PipelineSource from)
    : DeviceChild(maker), source(std::move(from)), code(source),
      pipeline(engine(), *code.library, *code.info, code.constants),
      checked(engine(), *code.library, *code.info, code.constants),
      requiredThreads(requiredThreadsOf(*code.info, source.requiredThreadsPerThreadgroup)) {
  setLabel(source.label.get());
  const passes::PreparedKernel& kernel = pipeline.prepared();
  for (const NS::UInteger limit : {source.maxTotalThreadsPerThreadgroup, NS::UInteger(kernel.maxThreadsPerThreadgroup)})
    if (limit != 0) maxThreads = std::min(maxThreads, limit);
  if (kernel.threadgroupMemory > maxThreadgroupMemory)
    fail("kernel '{}' declares {} bytes of threadgroup memory, and the limit is {}", kernel.name,
         kernel.threadgroupMemory, maxThreadgroupMemory);
  if (const auto& function = stateOf(source.computeFunction);
      !function.isSpecialized && !function.kernel->constants.empty() && check::validatesCalls())
    check::report({{.kind = "unspecialized function",
                    .kernel = kernel.name,
                    .message = fmt::format("it uses the function constant '{}', and was given no values",
                                           function.kernel->constants.front().name),
                    .advice = "get it from newFunction with a FunctionConstantValues, even an empty one"}});
}

Ref<MTL::ComputePipelineReflection> State<MTL::ComputePipelineState>::reflection() const {
  return reflect(pipeline.prepared());
}

ir::Extent State<MTL::ComputePipelineState>::checkedGroupSize(MTL::Size size) const {
  const auto [x, y, z] = size;
  if (std::max({x, y, z}) > maxThreads || x * y * z > maxThreads || x * y * z == 0)
    fail("the threadgroup is {}, and kernel '{}' takes from 1 to {} threads", spelled(size), pipeline.prepared().name,
         maxThreads);
  if (requiredThreads.width != 0 && differ(size, requiredThreads)) {
    const std::string problem =
        fmt::format("the threadgroup is {}, and the pipeline requires {}", spelled(size), spelled(requiredThreads));
    // Earlier releases ran a kernel whatever its attribute said.
    if (source.requiredThreadsPerThreadgroup.width != 0 || checkMode() == check::Mode::Strict) throw Error(problem);
    if (!hasWarnedOfSize_.test_and_set()) complain(fmt::format("kernel '{}': {}", code.info->name, problem));
  }
  if (source.threadGroupSizeIsMultipleOfThreadExecutionWidth && x * y * z % simdWidth != 0)
    fail("the threadgroup has {} threads, and the pipeline was promised a multiple of {}", x * y * z, simdWidth);
  return {uint32_t(x), uint32_t(y), uint32_t(z)};
}

namespace {

Ref<MTL::ComputePipelineDescriptor> descriptorFor(const MTL::Function* function) {
  auto descriptor = NS::TransferPtr(MTL::ComputePipelineDescriptor::alloc());
  descriptor->setComputeFunction(function);
  return descriptor;
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

METALLOID_GETTER(MTL::ComputePipelineState, MTL::Device*, device, self.device)
METALLOID_GETTER(MTL::ComputePipelineState, NS::String*, label, autoreleased(self.label()))
METALLOID_GETTER(MTL::ComputePipelineState, NS::UInteger, maxTotalThreadsPerThreadgroup, self.maxThreads)
METALLOID_GETTER(MTL::ComputePipelineState, NS::UInteger, threadExecutionWidth, simdWidth)
METALLOID_GETTER(MTL::ComputePipelineState, NS::UInteger, staticThreadgroupMemoryLength,
                 self.pipeline.prepared().threadgroupMemory)
METALLOID_GETTER(MTL::ComputePipelineState, MTL::ComputePipelineReflection*, reflection,
                 autoreleased(self.reflection()))
METALLOID_GETTER(MTL::ComputePipelineState, MTL::Size, requiredThreadsPerThreadgroup, self.requiredThreads)
METALLOID_GETTER(MTL::ComputePipelineState, bool, supportIndirectCommandBuffers,
                 self.source.supportIndirectCommandBuffers)
METALLOID_GETTER(MTL::ComputePipelineState, MTL::ShaderValidation, shaderValidation, self.source.shaderValidation)
METALLOID_GETTER(MTL::ComputePipelineState, MTL::ResourceID, gpuResourceID, {reinterpret_cast<uint64_t>(&self)})

MTL::ComputePipelineState* MTL::ComputePipelineState::newComputePipelineState(const NS::Array* functions,
                                                                              NS::Error** error) {
  return with(this, [&](auto& self) {
    return reporting(error, LibraryErrorDomain, LibraryErrorCompileFailure, [&] {
      PipelineSource source = self.source;
      if (!source.supportAddingBinaryFunctions)
        fail("the pipeline's descriptor did not have supportAddingBinaryFunctions");
      source.addFunctions(functions, /*haveHandles=*/true);
      return owned(make<ComputePipelineState>(self.device, std::move(source)));
    });
  });
}

MTL::ComputePipelineState* MTL::Device::newComputePipelineState(const ComputePipelineDescriptor* descriptor,
                                                                PipelineOption options,
                                                                const AutoreleasedComputePipelineReflection* reflection,
                                                                NS::Error** error) {
  ComputePipelineState* state = with(this, [&](auto&) {
    return reporting(error, LibraryErrorDomain, LibraryErrorCompileFailure, [&]() -> ComputePipelineState* {
      const PipelineSource source(descriptor);
      auto archived = findArchived(source.binaryArchives.get(), source.key());
      if (!archived && (options & PipelineOptionFailOnBinaryArchiveMiss))
        return reportArchiveMiss(source.computeFunction->name(), error);
      std::optional<engine::CacheOverlay> overlay;
      if (archived) overlay.emplace(*archived);
      return owned(make<ComputePipelineState>(this, source));
    });
  });
  // metal-cpp declares this result const.
  if (reflection) *const_cast<AutoreleasedComputePipelineReflection*>(reflection) = state->reflection();
  return state;
}

MTL::ComputePipelineState* MTL::Device::newComputePipelineState(const Function* function, PipelineOption options,
                                                                const AutoreleasedComputePipelineReflection* reflection,
                                                                NS::Error** error) {
  return newComputePipelineState(descriptorFor(function).get(), options, reflection, error);
}

MTL::ComputePipelineState* MTL::Device::newComputePipelineState(const Function* function, NS::Error** error) {
  return newComputePipelineState(function, PipelineOptionNone, nullptr, error);
}

void MTL::Device::newComputePipelineState(
    const ComputePipelineDescriptor* descriptor, PipelineOption options,
    const NewComputePipelineStateWithReflectionCompletionHandlerFunction& handler) {
  with(this, [&](auto&) {
    const auto create = [this, descriptor = copied(descriptor), options](NS::Error** error) {
      return newComputePipelineState(descriptor.get(), options, nullptr, error);
    };
    compileInBackground(create, [handler](ComputePipelineState* state, NS::Error* error) {
      handler(state, state->reflection(), error);
    });
  });
}

void MTL::Device::newComputePipelineState(
    const Function* function, PipelineOption options,
    const NewComputePipelineStateWithReflectionCompletionHandlerFunction& handler) {
  newComputePipelineState(descriptorFor(function).get(), options, handler);
}

void MTL::Device::newComputePipelineState(const Function* function,
                                          const NewComputePipelineStateCompletionHandlerFunction& handler) {
  shielded([&] {
    newComputePipelineState(function, PipelineOptionNone,
                            [handler](ComputePipelineState* state, ComputePipelineReflection*, NS::Error* error) {
                              handler(state, error);
                            });
  });
}

bool Metalloid::precompile(const MTL::ComputePipelineState* pipeline, MTL::Size threadsPerThreadgroup,
                           NS::Error** error) {
  return reporting(error, MTL::LibraryErrorDomain, MTL::LibraryErrorCompileFailure, [&] {
    auto& state = required(pipeline, "pipeline");
    const bool isChecked =
        state.checkMode() != check::Mode::Off && state.engine().facts().kind == engine::DeviceKind::Cpu;
    const ir::Extent groupSize = state.checkedGroupSize(threadsPerThreadgroup);
    isChecked ? state.checked.precompile(groupSize) : state.pipeline.precompile(groupSize);
    return true;
  });
}
