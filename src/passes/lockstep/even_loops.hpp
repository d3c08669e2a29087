#pragma once

#include "ir/launch.hpp"

namespace llvm {
class Function;
}

namespace metalloid::passes {

// In `for (i = thread; i < 256; i += 128)` all threads go round equally often, though each tests its own counter. This
// gives such loops a test that shows it, so that they do not diverge and can be unrolled. Returns whether any changed.
bool evenOutLoops(llvm::Function& function, const ir::Variant& variant);

} // namespace metalloid::passes
