#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Keeps sums of products apart that the kernel adds up only at their ends. To save an addition, LLVM's back end would
// make one chain of them, in which each multiply-add waits for the last.
void keepPartialSums(llvm::Function& function);

} // namespace metalloid::cpu
