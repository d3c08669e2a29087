#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// In `a[i] = x; a[i] = f(a[i]);` Apple's compiler uses x, so kernels do it from several SIMD-groups with the same i and
// x. Here another group's store could come between. So a load of what a lane has just stored takes that value, where it
// only goes back to the same place. Within a SIMD-group, the place still ends up with the result of one of its lanes.
void forwardRewrittenStores(llvm::Function& function);

} // namespace metalloid::cuda
