#include "cuda/module.hpp"

#include "support/stack.hpp"

#include <array>
#include <memory>

namespace metalloid::cuda {

namespace {

// The driver compiles PTX on the thread that asks for it.
constexpr size_t assemblersStack = 4 * mebibyte;

std::string assembleHere(Context& context, const std::string& ptx) {
  constexpr int errorLog = 5, errorLogSize = 6, inputIsPtx = 1;
  const Context::Scope scope = context.enter();
  std::array<char, 4096> log{};
  const std::array options{errorLog, errorLogSize};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  Handle link = nullptr;
  driver().cuLinkCreate(options.size(), options.data(), values.data(), &link);
  const auto destroy = [](Handle handle) { driver().cuLinkDestroy.attempt(handle); };
  const std::unique_ptr<void, decltype(destroy)> owner(link);
  void* image = nullptr;
  size_t size = 0;
  try {
    driver().cuLinkAddData(link, inputIsPtx, ptx.c_str(), ptx.size() + 1, "kernel", 0, nullptr, nullptr);
    driver().cuLinkComplete(link, &image, &size);
  } catch (const engine::Failure& failure) {
    throw engine::Failure(failure.kind(), fmt::format("{}\n{}", failure.what(), log.data()));
  }
  return {static_cast<const char*>(image), size};
}

} // namespace

std::string assemble(Context& context, const std::string& ptx) {
  std::string image;
  runWithStack(assemblersStack, [&] { image = assembleHere(context, ptx); });
  return image;
}

Module::Module(Context& context, const std::string& image, const char* entry) : context_(context) {
  runWithStack(assemblersStack, [&] {
    const Context::Scope scope = context.enter();
    driver().cuModuleLoadData(&module_, image.c_str());
  });
  const Context::Scope scope = context.enter();
  if (const Result result = driver().cuModuleGetFunction.attempt(&function_, module_, entry); result != success) {
    driver().cuModuleUnload.attempt(module_);
    throwFailure(driver().cuModuleGetFunction.name, result);
  }
}

Module::~Module() {
  const Context::Scope scope = context_.reenter();
  driver().cuModuleUnload.attempt(module_);
}

void Module::allow(uint32_t sharedMemory) const {
  if (sharedMemory <= sharedMemoryAllowed_) return;
  constexpr int maxDynamicSharedSize = 8;
  const std::lock_guard lock(mutex_);
  const uint32_t allowed = std::max<uint32_t>(sharedMemory, sharedMemoryAllowed_);
  driver().cuFuncSetAttribute(function_, maxDynamicSharedSize, int(allowed));
  sharedMemoryAllowed_ = allowed;
}

void Module::launch(Handle stream, const LaunchShape& shape, const void* const* parameters, bool mayOverlap) const {
  const auto& [blocks, threads, sharedMemory] = shape;
  allow(sharedMemory);
  if (!mayOverlap || !driver().hasGraphs)
    return driver().cuLaunchKernel(function_, blocks[0], blocks[1], blocks[2], threads, 1, 1, sharedMemory, stream,
                                   const_cast<void**>(parameters), nullptr);
  const LaunchAttribute overlap{LaunchAttribute::mayOverlap, {1}};
  const LaunchConfiguration configuration{
      {blocks[0], blocks[1], blocks[2]}, {threads, 1, 1}, sharedMemory, stream, &overlap, 1};
  driver().cuLaunchKernelEx(&configuration, function_, parameters, nullptr);
}

KernelNode Module::nodeOf(const LaunchShape& shape, const void* const* parameters) const {
  const auto& [blocks, threads, sharedMemory] = shape;
  allow(sharedMemory);
  return {function_, {blocks[0], blocks[1], blocks[2]}, {threads, 1, 1}, sharedMemory, parameters, nullptr};
}

} // namespace metalloid::cuda
