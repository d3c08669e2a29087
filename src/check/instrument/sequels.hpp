#pragma once

#include "check/sites.hpp"

#include <llvm/IR/Function.h>

namespace metalloid::check {

// For Sites::sequels, with the blocks numbered in reverse post-order.
std::vector<std::vector<bool>> findSequels(llvm::Function& function);

} // namespace metalloid::check
