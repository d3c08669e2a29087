#pragma once

#include <dispatch/block.h>

namespace metalloid::dispatch {

// Whether dispatch_block_create made the block, with DISPATCH_BLOCK_BARRIER.
bool asksForBarrier(dispatch_block_t block);

} // namespace metalloid::dispatch
