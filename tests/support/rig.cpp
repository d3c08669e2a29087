#include "rig.hpp"

#include <stdexcept>

namespace metalloid::test {
namespace {

template <class Class> Class* required(Class* object, const std::string& step, const NS::Error* error) {
  if (!object) throw std::runtime_error(step + ": " + message(error));
  return object->autorelease();
}

void requireCompleted(const MTL::CommandBuffer* commands) {
  if (commands->status() != MTL::CommandBufferStatusCompleted)
    throw std::runtime_error("the command buffer failed: " + message(commands->error()));
}

} // namespace

NS::String* string(const std::string& text) { return NS::String::string(text.c_str(), NS::UTF8StringEncoding); }

std::string message(const NS::Error* error) { return error ? error->localizedDescription()->utf8String() : ""; }

testing::AssertionResult contains(const std::string& text, std::initializer_list<std::string> parts) {
  for (const std::string& part : parts)
    if (text.find(part) == std::string::npos) return testing::AssertionFailure() << "no '" << part << "' in: " << text;
  return testing::AssertionSuccess();
}

MTL::CompileOptions* Rig::safeMath() {
  MTL::CompileOptions* options = MTL::CompileOptions::alloc()->init()->autorelease();
  options->setFastMathEnabled(false);
  // Many tests are of what Metalloid accepts beyond Metal, also under the strict checker.
  Metalloid::setWarningOptions(options, NS::Array::array(string("-Wno-error=portability")));
  return options;
}

MTL::Library* Rig::library(const std::string& source, const MTL::CompileOptions* options) {
  NS::Error* error = nullptr;
  MTL::Library* result = device->newLibrary(string(source), options ? options : safeMath(), &error);
  return required(result, "the source does not compile", error);
}

std::string Rig::compileError(const std::string& source, const MTL::CompileOptions* options) {
  NS::Error* error = nullptr;
  if (NS::TransferPtr(device->newLibrary(string(source), options, &error)))
    throw std::runtime_error("this source compiles, and must not:\n" + source);
  return message(error);
}

MTL::ComputePipelineState* Rig::pipeline(MTL::Library* library, const std::string& name,
                                         const MTL::FunctionConstantValues* constants) {
  NS::Error* error = nullptr;
  MTL::Function* function = library->newFunction(string(name), constants, &error);
  required(function, "no function", error);
  MTL::ComputePipelineState* state = device->newComputePipelineState(function, &error);
  return required(state, "no pipeline", error);
}

MTL::ComputePipelineState* Rig::pipeline(const std::string& source, const std::string& name) {
  return pipeline(library(source), name);
}

MTL::Buffer* Rig::buffer(const void* bytes, size_t length) {
  return required(device->newBuffer(bytes, length, MTL::ResourceStorageModeShared), "no buffer", nullptr);
}

MTL::CommandBuffer* Rig::submit(const Encode& encode) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encode(encoder);
  encoder->endEncoding();
  commands->commit();
  commands->waitUntilCompleted();
  return commands;
}

void Rig::finish(MTL::CommandBuffer* commands) {
  commands->commit();
  commands->waitUntilCompleted();
  requireCompleted(commands);
}

void Rig::run(MTL::ComputePipelineState* state, const std::vector<MTL::Buffer*>& buffers, MTL::Size threads,
              MTL::Size group, const Encode& bindMore) {
  requireCompleted(submit([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(state);
    for (size_t index = 0; index < buffers.size(); ++index) encoder->setBuffer(buffers[index], 0, index);
    if (bindMore) bindMore(encoder);
    encoder->dispatchThreads(threads, group);
  }));
}

} // namespace metalloid::test
