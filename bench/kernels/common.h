// The kernels that Metalloid, OpenCL and nvcc all compile from this text.

KERNEL(scale, IN(float) in, OUT(float) out) { out[GLOBAL_X] = 3.0f * in[GLOBAL_X]; }

KERNEL(cosine, IN(float) in, OUT(float) out) { out[GLOBAL_X] = cos(in[GLOBAL_X]); }

KERNEL(mandelbrot, OUT(int) steps, VALUE(uint) side) {
  const float real = 3.0f * (float)(int)GLOBAL_X / (float)side - 2.0f;
  const float imaginary = 3.0f * (float)(int)GLOBAL_Y / (float)side - 1.5f;
  float x = 0.0f, y = 0.0f;
  int step = 0;
  for (; step < MANDELBROT_STEPS && x * x + y * y <= 4.0f; ++step) {
    const float next = x * x - y * y + real;
    y = 2.0f * x * y + imaginary;
    x = next;
  }
  steps[GLOBAL_Y * side + GLOBAL_X] = step;
}

KERNEL(tiled_product, IN(float) a, IN(float) b, OUT(float) c, VALUE(uint) side) {
  SHARED float left[TILE][TILE];
  SHARED float right[TILE][TILE];
  const Index x = LOCAL_X, y = LOCAL_Y;
  float sum = 0.0f;
  for (Index done = 0; done < side; done += TILE) {
    left[y][x] = a[GLOBAL_Y * side + done + x];
    right[y][x] = b[(done + y) * side + GLOBAL_X];
    BARRIER();
    for (int k = 0; k < TILE; ++k) sum += left[y][k] * right[k][x];
    BARRIER();
  }
  c[GLOBAL_Y * side + GLOBAL_X] = sum;
}

#define SUM(a, b) ((a) + (b))

// Leaves in partial[0] what `combine` makes of the threads' values.
#define FOLD(partial, size, combine, value)                                                                            \
  partial[LOCAL_X] = value;                                                                                            \
  BARRIER();                                                                                                           \
  for (Index rest = size / 2; rest > 0; rest /= 2) {                                                                   \
    if (LOCAL_X < rest) partial[LOCAL_X] = combine(partial[LOCAL_X], partial[LOCAL_X + rest]);                         \
    BARRIER();                                                                                                         \
  }

// A threadgroup for each row.
KERNEL(softmax, IN(float) in, OUT(float) out, VALUE(uint) columns) {
  SHARED float largest[GROUP_SIZE];
  SHARED float sums[GROUP_SIZE];
  const Index row = GROUP_X * columns;
  float most = in[row + LOCAL_X], sum = 0.0f;
  for (Index done = GROUP_SIZE; done < columns; done += GROUP_SIZE) most = fmax(most, in[row + done + LOCAL_X]);
  FOLD(largest, GROUP_SIZE, fmax, most)
  most = largest[0];
  for (Index done = 0; done < columns; done += GROUP_SIZE) sum += exp(in[row + done + LOCAL_X] - most);
  FOLD(sums, GROUP_SIZE, SUM, sum)
  const float share = 1.0f / sums[0];
  for (Index done = 0; done < columns; done += GROUP_SIZE)
    out[row + done + LOCAL_X] = share * exp(in[row + done + LOCAL_X] - most);
}

// A threadgroup for each row. Nibble k of a row's word w is the weight of column k * words + w, offset by 8.
KERNEL(matvec4, IN(uint) weights, IN(float) scales, IN(float) factors, OUT(float) out, VALUE(uint) words) {
  SHARED float sums[MATVEC_GROUP_SIZE];
  float sum = 0.0f;
  for (Index done = 0; done < words; done += MATVEC_GROUP_SIZE) {
    const Index word = done + LOCAL_X, at = GROUP_X * words + word;
    const uint packed = weights[at];
    float part = 0.0f;
    for (uint k = 0; k < WEIGHTS_PER_WORD; ++k)
      part += (float)((int)(packed >> 4 * k & 15) - 8) * factors[k * words + word];
    sum += part * scales[at / WORDS_PER_SCALE];
  }
  FOLD(sums, MATVEC_GROUP_SIZE, SUM, sum)
  if (LOCAL_X == 0) out[GROUP_X] = sums[0];
}

// The border is copied.
KERNEL(stencil, IN(float) in, OUT(float) out, VALUE(uint) side) {
  const Index x = GLOBAL_X, y = GLOBAL_Y, at = y * side + x;
  float value = in[at];
  if (x > 0 && y > 0 && x < side - 1 && y < side - 1)
    value = 0.2f * (value + in[at - 1] + in[at + 1] + in[at - side] + in[at + side]);
  out[at] = value;
}

// A threadgroup has one thread for each bin.
KERNEL(histogram, IN(uint) values, OUT(ATOMIC(uint)) bins) {
  SHARED ATOMIC(uint) own[HISTOGRAM_BINS];
  ATOMIC_STORE(own[LOCAL_X], 0u);
  BARRIER();
  const Index first = GROUP_X * HISTOGRAM_BINS * HISTOGRAM_VALUES_PER_THREAD + LOCAL_X;
  for (Index step = 0; step < HISTOGRAM_VALUES_PER_THREAD; ++step)
    ATOMIC_ADD(own[values[first + step * HISTOGRAM_BINS] % HISTOGRAM_BINS], 1u);
  BARRIER();
  ATOMIC_ADD(bins[LOCAL_X], ATOMIC_LOAD(own[LOCAL_X]));
}

// A body is its position and its mass.
KERNEL(nbody, IN(float4) bodies, OUT(float) accelerations, VALUE(uint) count) {
  const float4 own = bodies[GLOBAL_X];
  float x = 0.0f, y = 0.0f, z = 0.0f;
  for (Index j = 0; j < count; ++j) {
    const float4 other = bodies[j];
    const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    const float nearness = rsqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
    const float pull = other.w * nearness * nearness * nearness;
    x += pull * dx;
    y += pull * dy;
    z += pull * dz;
  }
  accelerations[GLOBAL_X] = x;
  accelerations[GLOBAL_X + count] = y;
  accelerations[GLOBAL_X + 2 * count] = z;
}
