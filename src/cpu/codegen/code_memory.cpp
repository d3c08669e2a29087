#include "cpu/codegen/code_memory.hpp"

#include "engine/failure.hpp"
#include "support/address_space.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace metalloid::cpu {
namespace {

constexpr int executable = PROT_READ | PROT_EXEC;

[[noreturn]] void failToMap() {
  throw engine::Failure(engine::Failure::Kind::OutOfMemory, "there is no room for machine code: " + whyMappingFailed());
}

class CodePool : public engine::Pool {
public:
  // An object takes whole pages, whatever their size.
  CodePool() : Pool(uint64_t(512) * getpagesize()) {}

private:
  uint64_t reserve(uint64_t size) override {
    const std::byte* memory = mapOnDemand(size, executable);
    if (!memory) failToMap();
    return reinterpret_cast<uint64_t>(memory);
  }

  void release(uint64_t address, uint64_t size) noexcept override { munmap(reinterpret_cast<void*>(address), size); }
};

bool protect(Range pages, int protection) {
  return mprotect(reinterpret_cast<void*>(pages.begin), pages.size(), protection) == 0;
}

uint8_t* takeFrom(Range& room, uint64_t size, unsigned alignment) {
  const uint64_t address = roundUp(room.begin, std::max(alignment, 1U));
  room.begin = address + size;
  invariant(room.begin <= room.end, "the linker takes more memory than it reserved");
  return reinterpret_cast<uint8_t*>(address);
}

} // namespace

// The linker's sizes leave out the table of addresses through which the code calls the C library.
CodeMemory::CodeMemory(const llvm::object::ObjectFile& object) {
  for (const llvm::object::SectionRef& section : object.sections())
    tableSize_ += sizeof(void*) * std::distance(section.relocation_begin(), section.relocation_end());
}

CodeMemory::~CodeMemory() {
  protect(pages_, executable);
  madvise(reinterpret_cast<void*>(pages_.begin), pages_.size(), MADV_DONTNEED);
}

void CodeMemory::reserveAllocationSpace(uintptr_t codeSize, llvm::Align codeAlignment, uintptr_t constantsSize,
                                        llvm::Align constantsAlignment, uintptr_t dataSize, llvm::Align dataAlignment) {
  static CodePool pool;
  const uint64_t page = getpagesize();
  codeSize += codeAlignment.value();
  constantsSize += constantsAlignment.value();
  const uint64_t fixedSize = roundUp(codeSize + constantsSize, page);
  const uint64_t size = fixedSize + roundUp(dataSize + dataAlignment.value() + tableSize_, page);
  const uint64_t address = block_.emplace(pool.take(size)).address();
  pages_ = {address, address + size};
  code_ = {address, address + codeSize};
  constants_ = {code_.end, address + fixedSize};
  data_ = {constants_.end, pages_.end};
  if (!protect(pages_, PROT_READ | PROT_WRITE)) failToMap();
}

uint8_t* CodeMemory::allocateCodeSection(uintptr_t size, unsigned alignment, unsigned /*id*/,
                                         llvm::StringRef /*name*/) {
  return takeFrom(code_, size, alignment);
}

uint8_t* CodeMemory::allocateDataSection(uintptr_t size, unsigned alignment, unsigned /*id*/, llvm::StringRef name,
                                         bool isReadOnly) {
  if (isReadOnly) return takeFrom(constants_, size, alignment);
  // Only the linker writes to these two.
  hasVariables_ |= name != ".got" && !name.starts_with(".data.rel.ro");
  return takeFrom(data_, size, alignment);
}

bool CodeMemory::finalizeMemory(std::string* /*error*/) {
  __builtin___clear_cache(reinterpret_cast<char*>(pages_.begin), reinterpret_cast<char*>(code_.begin));
  if (!protect({pages_.begin, hasVariables_ ? constants_.end : pages_.end}, executable)) failToMap();
  return false;
}

uint64_t CodeMemory::getSymbolAddress(const std::string& name) {
  return reinterpret_cast<uint64_t>(dlsym(RTLD_DEFAULT, name.c_str()));
}

} // namespace metalloid::cpu
