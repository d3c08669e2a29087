#pragma once

namespace metalloid {

// Whether kernels take a subnormal float as zero, as on a Mac. METALLOID_SUBNORMALS=keep says that they do not.
bool flushesSubnormals();

} // namespace metalloid
