#include "cpu/codegen/program.hpp"

#include "cpu/codegen/addresses.hpp"
#include "cpu/codegen/compile.hpp"
#include "cpu/codegen/threadgroup_loop.hpp"
#include "engine/cache.hpp"
#include "support/error.hpp"

#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/ExecutionEngine/SectionMemoryManager.h>
#include <llvm/Object/ObjectFile.h>

#include <dlfcn.h>

namespace metalloid::cpu {
namespace {

// Scratch is threadgroup memory, then the frames.
constexpr size_t threadgroupMemoryStart = scratchPadding;
constexpr size_t framesStart = threadgroupMemoryStart + ir::maxThreadgroupMemory + scratchPadding;

// Code for processors without FMA or F16C calls the C library for those.
class Memory : public llvm::SectionMemoryManager {
public:
  Memory() : SectionMemoryManager(nullptr, /*ReserveAlloc=*/true) {}

  uint64_t getSymbolAddress(const std::string& name) override {
    return reinterpret_cast<uint64_t>(dlsym(RTLD_DEFAULT, name.c_str()));
  }
};

} // namespace

struct Program::Loaded {
  Memory memory;
  passes::PreparedKernel kernel;
  ir::Variant variant;
  Entry* entry = nullptr;
  uint64_t framesSize = 0;
};

Program::Program(const engine::Kernel& kernel, const ir::Variant& variant) : loaded_(std::make_unique<Loaded>()) {
  const Target& target = Target::host();
  const std::string code = engine::cached("cpu", kernel.key(variant, target.processor + target.features),
                                          [&] { return compile(kernel.prepared(), variant, target); });
  auto object = llvm::object::ObjectFile::createObjectFile(llvm::MemoryBufferRef(code, kernel.prepared().name));
  if (!object) internalError(llvm::toString(object.takeError()));
  llvm::RuntimeDyld linker(loaded_->memory, loaded_->memory);
  linker.loadObject(**object);
  linker.finalizeWithMemoryManagerLocking();
  if (linker.hasError()) internalError(linker.getErrorString());

  loaded_->kernel.arguments = kernel.prepared().arguments;
  loaded_->variant = variant;
  loaded_->entry = reinterpret_cast<Entry*>(linker.getSymbol(entryName).getAddress());
  loaded_->framesSize = *reinterpret_cast<const uint64_t*>(linker.getSymbol(framesSizeName).getAddress());
}

Program::~Program() = default;

size_t Program::scratchSize() const { return framesStart + loaded_->framesSize + scratchPadding; }

void Program::run(const ir::Launch& launch, uint64_t first, uint64_t count, void* scratch) const {
  if (count == 0) return;
  passes::ParameterBlock parameters;
  passes::packParameters(loaded_->kernel, loaded_->variant, launch, parameters);
  auto* bytes = static_cast<std::byte*>(scratch);
  loaded_->entry(&parameters, first, count, bytes + threadgroupMemoryStart, bytes + framesStart);
  if (loaded_->variant.outgrowsCaches) __builtin_ia32_sfence();
}

} // namespace metalloid::cpu
