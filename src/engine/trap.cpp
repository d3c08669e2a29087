#include "engine/trap.hpp"

#include "engine/failure.hpp"
#include "passes/prepare/stack_recursion.hpp"

namespace metalloid::engine {

void failIfTrapped(std::string_view kernelName, ir::TrapCause cause) {
  switch (cause) {
  case ir::TrapCause::None: return;
  case ir::TrapCause::Builtin:
    throw Failure(Failure::Kind::Other,
                  fmt::format("kernel '{}' reached a trap: __builtin_trap or __builtin_debugtrap", kernelName));
  case ir::TrapCause::Recursion:
    throw Failure(Failure::Kind::PageFault,
                  fmt::format("kernel '{}' recursed deeper than the limit of {} calls, or than its pipeline's "
                              "maxCallStackDepth allows within {} KiB a thread",
                              kernelName, passes::defaultRecursionDepth, passes::maxRecursionBytes >> 10));
  }
}

} // namespace metalloid::engine
