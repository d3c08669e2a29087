#pragma once

#include "engine/product.hpp"
#include "support/fault_guard.hpp"

namespace metalloid::cpu {

// On all cores, with our own kernels or OpenBLAS, whichever is faster.
void multiply(const engine::Product& product, void (*throwFor)(const Fault&));

} // namespace metalloid::cpu
