#include "frontend/bundle.hpp"

asm(".pushsection .rodata.metalloid_bundle, \"a\"\n"
    ".balign 16\n"
    "metalloid_bundle_begin: .incbin \"" BUNDLE "\"\n"
    "metalloid_bundle_end:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char metalloid_bundle_begin[], metalloid_bundle_end[];

namespace metalloid::frontend {

std::string_view embeddedBundle() { return {metalloid_bundle_begin, metalloid_bundle_end}; }

} // namespace metalloid::frontend
