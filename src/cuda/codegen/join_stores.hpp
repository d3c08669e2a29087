#pragma once

#include "ir/launch.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Makes one vector store of scalar stores in a row that fill an aligned stretch of threadgroup memory. Two lanes then
// write the same stretch or none of the same bytes, so the stores need no order between them.
void joinNeighbouringStores(llvm::Function& function, const ir::Variant& variant);

} // namespace metalloid::cuda
