#include "source_rig.hpp"

#include "cpu/codegen/compile.hpp"
#include "cpu/codegen/isa/isa.hpp"
#include "frontend/compile.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TargetSelect.h>

#include <sstream>

namespace metalloid::test {
namespace {

engine::Kernel kernelOf(const std::string& source) {
  const auto library = ir::Library::open(frontend::compile(prelude + source, "test.metal", {}).library);
  return {*library, *library->findKernel("k"), {}};
}

// The library has the host's alone.
void addBackEnds() {
  LLVMInitializeAArch64TargetInfo(), LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC(), LLVMInitializeAArch64AsmPrinter();
  LLVMInitializeX86TargetInfo(), LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC(), LLVMInitializeX86AsmPrinter();
}

} // namespace

ir::Variant usualVariant() {
  return {.groupSize = {128, 1, 1},
          .ragged = {},
          .disjoint = true,
          .smallBuffers = true,
          .alignedBuffers = true,
          .alignedElements = true,
          .unchanging = UINT64_MAX};
}

ir::Variant largeGridVariant() {
  ir::Variant variant = usualVariant();
  variant.manyGroups = variant.outgrowsCaches = true;
  return variant;
}

std::string assemblyOf(const std::string& source, Isa isa, const ir::Variant& variant) {
  addBackEnds();
  const char* names[] = {"sse2", "avx2", "avx512"};
  const auto target = isa == Isa::Neon
                          ? cpu::aarch64Target({"generic", {"+lse", "+fullfp16"}}, "")
                          : cpu::x86Target({"znver5", {"+avx2", "+avx512bw", "+avx512vl"}}, names[int(isa)]);
  return cpu::compile(kernelOf(source).prepared(), variant, target, /*assembly=*/true);
}

cuda::Ptx ptxOf(const std::string& source, const ir::Variant& variant) {
  return cuda::generatePtx(kernelOf(source), variant, 90);
}

size_t countMatches(const std::string& text, const std::string& pattern) {
  const llvm::Regex expression(pattern);
  std::istringstream lines(text);
  size_t count = 0;
  for (std::string line; std::getline(lines, line);) count += expression.match(line);
  return count;
}

} // namespace metalloid::test
