#include "support/processor.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/TargetParser/Host.h>
#include <sys/utsname.h>

#include <fstream>

namespace metalloid {

std::string processorName() {
  std::ifstream information("/proc/cpuinfo");
  for (std::string line; std::getline(information, line);)
    if (const size_t colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos)
      return line.substr(colon + 2);
  // On Arm, Linux gives only the numbers of the maker and of the part, which LLVM has names for.
  utsname system{};
  uname(&system);
  return fmt::format("{} {} CPU", llvm::sys::getHostCPUName().str(), +system.machine);
}

} // namespace metalloid
