kernel void scale(device float* values, constant float& factor, uint i [[thread_position_in_grid]]) {
  values[i] *= factor;
}
