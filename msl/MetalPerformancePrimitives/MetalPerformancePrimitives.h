// The operations are precompiled with the standard library, from tensors/. This gives them their names.
#pragma once

#include <metal_tensor>

namespace mpp::tensor_ops {
using namespace ::metal::__tensor_ops;
}
