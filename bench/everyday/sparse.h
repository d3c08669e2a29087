// Addresses and trip counts that come from the data.

KERNEL(sparse_product, IN(uint) starts, IN(uint) columns, IN(float) values, IN(float) factors, OUT(float) out) {
  float sum = 0.0f;
  for (uint at = starts[GLOBAL_X]; at < starts[GLOBAL_X + 1]; ++at) sum += values[at] * factors[columns[at]];
  out[GLOBAL_X] = sum;
}

KERNEL(segment_max, IN(uint) starts, IN(uint) values, OUT(uint) out, VALUE(uint) count) {
  if (GLOBAL_X >= count) return;
  const uint first = starts[GLOBAL_X], length = starts[GLOBAL_X + 1] - first;
  uint most = 0;
  for (uint j = 0; j < length; ++j) most = max(most, values[first + j]);
  out[GLOBAL_X] = most;
}

KERNEL(count_neighbours, IN(uint) starts, IN(uint) edges, IN(uint) colours, OUT(uint) out) {
  const uint end = starts[GLOBAL_X + 1], own = colours[GLOBAL_X] & 3;
  uint alike = 0;
  for (uint edge = starts[GLOBAL_X]; edge < end; ++edge)
    if ((colours[edges[edge]] & 3) == own) ++alike;
  out[GLOBAL_X] = alike;
}

KERNEL(gather_values, IN(uint) places, IN(float) values, OUT(float) out) { out[GLOBAL_X] = values[places[GLOBAL_X]]; }

KERNEL(gather_points, IN(uint) places, IN(float) points, OUT(float) out) {
  IN(float) point = points + 3 * places[GLOBAL_X];
  out[GLOBAL_X] = point[0] * point[0] + point[1] * point[1] + point[2] * point[2];
}

KERNEL(gather_rows, IN(uint) places, IN(float) table, OUT(float) out, VALUE(uint) columns) {
  const Index row = places[GLOBAL_X];
  for (Index j = 0; j < columns; ++j) out[GLOBAL_X * columns + j] = table[row * columns + j];
}

KERNEL(scatter_values, IN(float) in, OUT(float) out, VALUE(uint) count) {
  out[(GLOBAL_X * 769) & (count - 1)] = in[GLOBAL_X];
}

KERNEL(map_bytes, IN(uchar) in, IN(uchar) table, OUT(uchar) out) { out[GLOBAL_X] = table[in[GLOBAL_X]]; }

KERNEL(binary_search, IN(uint) sorted, IN(uint) keys, OUT(uint) out, VALUE(uint) count) {
  uint low = 0, high = count;
  while (low < high) {
    const uint middle = (low + high) / 2;
    if (sorted[middle] < keys[GLOBAL_X])
      low = middle + 1;
    else
      high = middle;
  }
  out[GLOBAL_X] = low;
}

KERNEL(find_byte, IN(uchar) text, OUT(uint) out, VALUE(uint) length) {
  uint at = 0;
  while (at < length && text[GLOBAL_X * length + at] > 3) ++at;
  out[GLOBAL_X] = at;
}

KERNEL(segment_mean, IN(uint) starts, IN(float) values, OUT(float) out) {
  float sum = 0.0f;
  int count = 0;
  for (int at = starts[GLOBAL_X], end = starts[GLOBAL_X + 1]; at < end; ++at) {
    if (values[at] < 0.25f) continue;
    sum += values[at];
    ++count;
  }
  out[GLOBAL_X] = count > 0 ? sum / (float)count : 0.0f;
}

KERNEL(find_key, IN(uint) starts, IN(uint) entries, IN(uint) keys, OUT(int) out) {
  int found = -1;
  for (uint at = starts[GLOBAL_X]; at < starts[GLOBAL_X + 1]; ++at)
    if (entries[at] == keys[GLOBAL_X]) {
      found = at;
      break;
    }
  out[GLOBAL_X] = found;
}
