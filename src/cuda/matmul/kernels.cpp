#include "cuda/matmul/kernels.hpp"

#include "engine/cache.hpp"
#include "support/digest.hpp"

#include <map>

#define METALLOID_EMBED(name, path)                                                                                    \
  asm(".pushsection .rodata\nmetalloidPtx" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");                     \
  extern "C" __attribute__((visibility("hidden"))) const char metalloidPtx##name[];
METALLOID_MATMUL_KERNELS(METALLOID_EMBED)

namespace metalloid::cuda::matmul {
namespace {

#define METALLOID_POINT_TO(name, path) metalloidPtx##name,
constexpr const char* sources[] = {METALLOID_MATMUL_KERNELS(METALLOID_POINT_TO)};

} // namespace

Kernels& Kernels::of(Context& context) {
  static std::mutex mutex;
  static std::map<Context*, Kernels> all;
  const std::lock_guard lock(mutex);
  return all.try_emplace(&context, context).first->second;
}

Kernels::Kernels(Context& context)
    : architecture(context.gpu().architecture), multiprocessors(context.gpu().multiprocessors), context_(context) {}

const Module& Kernels::load(Kernel kernel) {
  const std::lock_guard lock(mutex_);
  std::optional<Module>& module = modules_[size_t(kernel)];
  if (!module) {
    const std::string ptx = sources[size_t(kernel)];
    const std::string key = digest({ptx, context_.gpu().target});
    module.emplace(context_, engine::cached("cubin", key, [&] { return assemble(context_, ptx); }), "run");
  }
  return *module;
}

} // namespace metalloid::cuda::matmul
