#include "cpu/codegen/program.hpp"

#include "cpu/codegen/addresses.hpp"
#include "cpu/codegen/code_memory.hpp"
#include "cpu/codegen/compile.hpp"
#include "cpu/codegen/threadgroup_loop.hpp"
#include "cpu/host/host.hpp"
#include "engine/cache.hpp"
#include "support/error.hpp"

#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/DataExtractor.h>

namespace metalloid::cpu {
namespace {

// Scratch is threadgroup memory, then the frames.
constexpr size_t threadgroupMemoryStart = scratchPadding;
constexpr size_t framesStart = threadgroupMemoryStart + ir::maxThreadgroupMemory + scratchPadding;

// The section has each function's address and the size of its frame. No function calls itself.
uint64_t stackSizeOf(const llvm::object::ObjectFile& object) {
  uint64_t total = 0;
  for (const llvm::object::SectionRef& section : object.sections()) {
    if (llvm::cantFail(section.getName()) != ".stack_sizes") continue;
    const llvm::DataExtractor entries(llvm::cantFail(section.getContents()), /*IsLittleEndian=*/true, sizeof(void*));
    for (uint64_t at = 0; entries.isValidOffset(at += sizeof(void*));) total += entries.getULEB128(&at);
  }
  return total;
}

} // namespace

struct Program::Loaded {
  explicit Loaded(const llvm::object::ObjectFile& object) : memory(object) {}

  CodeMemory memory;
  passes::PreparedKernel kernel;
  ir::Variant variant;
  Entry* entry = nullptr;
  uint64_t framesSize = 0;
  uint64_t stackSize = 0;
};

Program::Program(const engine::Kernel& kernel, const ir::Variant& variant) {
  const Target& target = Target::host();
  const std::string code = engine::cached("cpu", kernel.key(variant, target.processor + target.features),
                                          [&] { return compile(kernel.prepared(), variant, target); });
  auto object = llvm::object::ObjectFile::createObjectFile(llvm::MemoryBufferRef(code, kernel.prepared().name));
  if (!object) internalError(llvm::toString(object.takeError()));
  loaded_ = std::make_unique<Loaded>(**object);
  llvm::RuntimeDyld linker(loaded_->memory, loaded_->memory);
  linker.loadObject(**object);
  linker.finalizeWithMemoryManagerLocking();
  if (linker.hasError()) internalError(linker.getErrorString());

  loaded_->kernel.arguments = kernel.prepared().arguments;
  loaded_->variant = variant;
  loaded_->stackSize = stackSizeOf(**object);
  loaded_->entry = reinterpret_cast<Entry*>(linker.getSymbol(entryName).getAddress());
  loaded_->framesSize = *reinterpret_cast<const uint64_t*>(linker.getSymbol(framesSizeName).getAddress());
}

Program::~Program() = default;

size_t Program::scratchSize() const { return framesStart + loaded_->framesSize + scratchPadding; }

size_t Program::stackSize() const { return loaded_->stackSize; }

void Program::run(const ir::Launch& launch, uint64_t first, uint64_t count, void* scratch) const {
  if (count == 0) return;
  passes::ParameterBlock parameters;
  passes::packParameters(loaded_->kernel, loaded_->variant, launch, parameters);
  auto* bytes = static_cast<std::byte*>(scratch);
  seeNewCode();
  loaded_->entry(&parameters, first, count, bytes + threadgroupMemoryStart, bytes + framesStart);
  if (loaded_->variant.outgrowsCaches) orderStreamedStores();
}

} // namespace metalloid::cpu
