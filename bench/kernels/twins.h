// The peers' versions of the kernels that Metalloid takes from the command's .metal files. They leave out the check on
// `count`, which the sizes here do not need.

KERNEL(stream_triad, IN(float4) b, IN(float4) c, OUT(float4) a, VALUE(float) scalar) {
  a[GLOBAL_X] = b[GLOBAL_X] + scalar * c[GLOBAL_X];
}

KERNEL(reduce1, IN(int) values, OUT(int) total, VALUE(uint) count) {
  SHARED int partial[GROUP_SIZE];
  partial[LOCAL_X] = values[GLOBAL_X];
  BARRIER();
  for (uint gap = 1; gap < GROUP_SIZE; gap *= 2) {
    if ((uint)LOCAL_X % (2 * gap) == 0) partial[LOCAL_X] += partial[LOCAL_X + gap];
    BARRIER();
  }
  if (LOCAL_X == 0) ATOMIC_ADD(*total, partial[0]);
}

KERNEL(reduce2, IN(int) values, OUT(int) total, VALUE(uint) count) {
  SHARED int partial[GROUP_SIZE];
  partial[LOCAL_X] = values[GLOBAL_X];
  BARRIER();
  for (uint gap = 1; gap < GROUP_SIZE; gap *= 2) {
    const uint left = 2 * gap * (uint)LOCAL_X;
    if (left < GROUP_SIZE) partial[left] += partial[left + gap];
    BARRIER();
  }
  if (LOCAL_X == 0) ATOMIC_ADD(*total, partial[0]);
}

KERNEL(reduce3, IN(int) values, OUT(int) total, VALUE(uint) count) {
  SHARED int partial[GROUP_SIZE];
  FOLD(partial, GROUP_SIZE, SUM, values[GLOBAL_X])
  if (LOCAL_X == 0) ATOMIC_ADD(*total, partial[0]);
}

KERNEL(reduce4, IN(int) values, OUT(int) total, VALUE(uint) count) {
  SHARED int partial[GROUP_SIZE];
  const Index first = 2 * GROUP_SIZE * GROUP_X + LOCAL_X;
  FOLD(partial, GROUP_SIZE, SUM, values[first] + values[first + GROUP_SIZE])
  if (LOCAL_X == 0) ATOMIC_ADD(*total, partial[0]);
}
