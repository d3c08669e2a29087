#include "engine/kernel.hpp"

#include "engine/cache.hpp"
#include "engine/records.hpp"
#include "support/run_compiler.hpp"

#include <fmt/format.h>

namespace metalloid::engine {

Kernel::Kernel(const ir::Library& library, const ir::KernelInfo& info, std::span<const ir::ConstantValue> constants,
               passes::Instrument instrument)
    : key_(kernelKey(library, info, constants, instrument != nullptr)),
      prepared_(deserialize(cached("kernel", key_, [&] {
        std::string bytes;
        runCompiler(fmt::format("kernel '{}'", info.name),
                    [&] { bytes = serialize(passes::prepare(library, info, constants, instrument)); });
        return bytes;
      }))) {}

std::string Kernel::key(const ir::Variant& variant, std::string_view target) const {
  return codeKey(key_, variant, target);
}

} // namespace metalloid::engine
