#include "driver/processor.hpp"

#include <sys/auxv.h>

#include <algorithm>

namespace metalloid::sdk {
namespace {

bool namesAppleSilicon(std::string_view option) {
  return option.starts_with("-mcpu=apple") || option.starts_with("-mtune=apple");
}

} // namespace

#ifdef __aarch64__

bool isThisMachine(std::string_view triple) {
  return (triple.starts_with("aarch64-") || triple.starts_with("arm64-")) && triple.find("linux") != triple.npos;
}

bool choosesAnotherProcessor(std::string_view option) { return namesAppleSilicon(option); }

Words processorDefaults(const Arguments& arguments) {
  Words words = {"-fsigned-char", "-D__arm64__", "-D__arm64", "-D__ARM_NEON__"};
  const bool choosesOwn = std::ranges::any_of(arguments, [](const Argument& argument) {
    const std::string first = argument.typed.empty() ? "" : argument.typed[0];
    return (first.starts_with("-march=") || first.starts_with("-mcpu=")) && !namesAppleSilicon(first);
  });
  // Every Mac has these, so programs use their intrinsics unasked.
  constexpr unsigned long ofEveryMac = HWCAP_ATOMICS | HWCAP_ASIMDHP | HWCAP_ASIMDDP;
  if (!choosesOwn && (getauxval(AT_HWCAP) & ofEveryMac) == ofEveryMac)
    words.emplace_back("-march=armv8.2-a+fp16+dotprod");
  return words;
}

#else

bool isThisMachine(std::string_view triple) {
  return triple.starts_with("x86_64") && triple.find("linux") != triple.npos;
}

bool choosesAnotherProcessor(std::string_view option) {
  return namesAppleSilicon(option) || option.starts_with("-mcpu=native") || option.starts_with("-march=arm");
}

Words processorDefaults(const Arguments& /*arguments*/) { return {}; }

#endif

} // namespace metalloid::sdk
