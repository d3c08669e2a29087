#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Gives each lane of a SerialLoop's function another iteration, and leaves it to be widened. The loop must be rotated,
// and no iteration may touch what another writes. Loads with the `unmaskedTag` may go on past the last one. A long
// loop runs faster if the whole steps have a copy of their own. Returns false if the loop does not allow it.
bool spreadIterations(llvm::Function& function, bool separatesWholeSteps);

} // namespace metalloid::cpu
