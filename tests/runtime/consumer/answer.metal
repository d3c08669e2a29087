kernel void answer(device int* out) { *out = 42; }
