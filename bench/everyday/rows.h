// Each thread walks a row of its own.

KERNEL(row_sum, IN(float) in, OUT(float) out, VALUE(uint) columns) {
  float sum = 0.0f;
  for (Index j = 0; j < columns; ++j) sum += in[GLOBAL_X * columns + j];
  out[GLOBAL_X] = sum;
}

KERNEL(row_argmax, IN(float) in, OUT(uint) out, VALUE(uint) columns, VALUE(uint) rows) {
  if (GLOBAL_X >= rows) return;
  IN(float) row = in + GLOBAL_X * columns;
  float most = row[0];
  uint best = 0;
  for (uint j = 1; j < columns; ++j)
    if (row[j] > most) {
      most = row[j];
      best = j;
    }
  out[GLOBAL_X] = best;
}

KERNEL(matrix_vector, IN(float) matrix, IN(float) factors, OUT(float) out, VALUE(uint) columns, VALUE(uint) rows) {
  if (GLOBAL_X >= rows) return;
  float sum = 0.0f;
  for (Index j = 0; j < columns; ++j) sum += matrix[GLOBAL_X * columns + j] * factors[j];
  out[GLOBAL_X] = sum;
}

KERNEL(row_normalize, IN(float) in, OUT(float) out, VALUE(uint) columns) {
  const Index first = GLOBAL_X * columns;
  float mean = 0.0f, variance = 0.0f;
  for (Index j = 0; j < columns; ++j) mean += in[first + j];
  mean /= (float)columns;
  for (Index j = 0; j < columns; ++j) variance += (in[first + j] - mean) * (in[first + j] - mean);
  const float scale = 1.0f / sqrt(variance / (float)columns + 1e-5f);
  for (Index j = 0; j < columns; ++j) out[first + j] = (in[first + j] - mean) * scale;
}

KERNEL(row_softmax, IN(float) in, OUT(float) out, VALUE(uint) columns) {
  IN(float) row = in + GLOBAL_X * columns;
  float most = row[0], sum = 0.0f;
  for (uint j = 1; j < columns; ++j) most = fmax(most, row[j]);
  for (uint j = 0; j < columns; ++j) sum += exp(row[j] - most);
  for (uint j = 0; j < columns; ++j) out[GLOBAL_X * columns + j] = exp(row[j] - most) / sum;
}

KERNEL(row_smooth, IN(float) in, OUT(float) out, VALUE(uint) columns) {
  float level = 0.0f;
  for (Index at = GLOBAL_X * columns; at < (GLOBAL_X + 1) * columns; ++at) {
    level = 0.9f * level + 0.1f * in[at];
    out[at] = level;
  }
}

KERNEL(row_energy, IN(float4) in, OUT(float) out, VALUE(uint) columns) {
  float4 sum = 0.0f;
  for (Index j = 0; j < columns; ++j) sum += in[GLOBAL_X * columns + j] * in[GLOBAL_X * columns + j];
  out[GLOBAL_X] = sum.x + sum.y + sum.z + sum.w;
}

KERNEL(byte_dot, IN(char) matrix, IN(char) factors, OUT(int) out, VALUE(uint) columns) {
  int sum = 0;
  for (Index j = 0; j < columns; ++j) sum += matrix[GLOBAL_X * columns + j] * factors[j];
  out[GLOBAL_X] = sum;
}

KERNEL(nearest_centre, IN(float) points, IN(float) centres, OUT(uint) out, VALUE(uint) axes, VALUE(uint) count) {
  float least = 1e30f;
  uint best = 0;
  for (uint centre = 0; centre < count; ++centre) {
    float distance = 0.0f;
    for (Index axis = 0; axis < axes; ++axis) {
      const float difference = points[GLOBAL_X * axes + axis] - centres[centre * axes + axis];
      distance += difference * difference;
    }
    if (distance < least) {
      least = distance;
      best = centre;
    }
  }
  out[GLOBAL_X] = best;
}

KERNEL(nearest_code, IN(uint) codes, IN(uint) table, OUT(uint) out, VALUE(uint) count) {
  uint least = 256;
  for (Index entry = 0; entry < count; ++entry) {
    uint distance = 0;
    for (Index word = 0; word < 8; ++word) distance += popcount(codes[GLOBAL_X * 8 + word] ^ table[entry * 8 + word]);
    least = min(least, distance);
  }
  out[GLOBAL_X] = least;
}

KERNEL(edit_distance, IN(uchar) words, IN(uchar) wanted, OUT(int) out, VALUE(uint) length) {
  int costs[33];
  for (uint j = 0; j <= length; ++j) costs[j] = j;
  for (uint i = 0; i < length; ++i) {
    int diagonal = costs[0]++;
    for (uint j = 0; j < length; ++j) {
      const int replaced = diagonal + ((words[GLOBAL_X * length + j] ^ wanted[i]) & 3 ? 1 : 0);
      diagonal = costs[j + 1];
      costs[j + 1] = min(replaced, min(diagonal, costs[j]) + 1);
    }
  }
  out[GLOBAL_X] = costs[length];
}

KERNEL(row_range, IN(int) in, OUT(int) out, VALUE(uint) columns) {
  IN(int) at = in + GLOBAL_X * columns;
  int least = *at, most = *at;
  for (IN(int) end = at + columns; at != end; ++at) {
    if (*at < least) least = *at;
    if (*at > most) most = *at;
  }
  out[GLOBAL_X] = most / 2 - least / 2;
}

KERNEL(row_products, IN(float) a, IN(float) b, OUT(float) out, VALUE(uint) columns) {
  out[GLOBAL_X] = 0.0f;
  for (int j = 0; j < (int)columns; ++j) out[GLOBAL_X] += a[GLOBAL_X * columns + j] * b[GLOBAL_X * columns + j];
}

KERNEL(nearest_patch, IN(uchar) patches, IN(uchar) table, OUT(int) out, VALUE(uint) length, VALUE(uint) count) {
  int least = 1 << 30, best = 0;
  for (uint entry = 0; entry < count; ++entry) {
    int distance = 0;
    for (uint j = 0; j < length; ++j) distance += abs(patches[GLOBAL_X * length + j] - table[entry * length + j]);
    best = distance < least ? entry : best;
    least = min(least, distance);
  }
  out[GLOBAL_X] = best;
}
