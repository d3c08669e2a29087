#include <metal_stdlib>
using namespace metal;

kernel void add(constant float2& terms [[buffer(0)]], device float& sum [[buffer(1)]]) { sum = terms.x + terms.y; }
