// Stencils and other work on grids.

#define CLAMPED(x, y) in[max(0, min(y, (int)side - 1)) * side + max(0, min(x, (int)side - 1))]

KERNEL(box_blur, IN(float) in, OUT(float) out, VALUE(uint) side) {
  const int x = (int)GLOBAL_X, y = (int)GLOBAL_Y;
  float sum = 0.0f;
  for (int down = -2; down <= 2; ++down)
    for (int across = -2; across <= 2; ++across) sum += CLAMPED(x + across, y + down);
  out[GLOBAL_Y * side + GLOBAL_X] = sum / 25.0f;
}

KERNEL(median_filter, IN(uchar) in, OUT(uchar) out, VALUE(uint) side) {
  uchar near[9];
  for (int j = 0; j < 9; ++j) near[j] = CLAMPED((int)GLOBAL_X + j % 3 - 1, (int)GLOBAL_Y + j / 3 - 1);
  for (int i = 0; i < 5; ++i)
    for (int j = i + 1; j < 9; ++j) {
      const uchar low = min(near[i], near[j]);
      near[j] = max(near[i], near[j]);
      near[i] = low;
    }
  out[GLOBAL_Y * side + GLOBAL_X] = near[4];
}

KERNEL(life, IN(uchar) in, OUT(uchar) out, VALUE(uint) side) {
  const uint x = (uint)GLOBAL_X, y = (uint)GLOBAL_Y;
  int alive = 0;
  for (uint down = side - 1; down <= side + 1; ++down)
    for (int across = -1; across <= 1; ++across) alive += in[(y + down) % side * side + (x + side + across) % side] & 1;
  out[y * side + x] = alive == 3 || (alive == 4 && (in[y * side + x] & 1));
}

KERNEL(sobel, IN(uchar) in, OUT(uchar) out, VALUE(uint) side) {
  const Index x = GLOBAL_X, y = GLOBAL_Y, at = y * side + x;
  if (x == 0 || y == 0 || x == side - 1 || y == side - 1) {
    out[at] = 0;
    return;
  }
  const Index up = at - side, down = at + side;
  const int across = in[up + 1] + 2 * in[at + 1] + in[down + 1] - in[up - 1] - 2 * in[at - 1] - in[down - 1];
  const int along = in[down - 1] + 2 * in[down] + in[down + 1] - in[up - 1] - 2 * in[up] - in[up + 1];
  out[at] = (uchar)min((int)(abs(across) + abs(along)), 255);
}

KERNEL(convolve, IN(float) in, IN(float) taps, OUT(float) out, VALUE(uint) count) {
  float sum = 0.0f;
  for (Index j = 0; j < count; ++j) sum += taps[j] * in[GLOBAL_X + j];
  out[GLOBAL_X] = sum;
}

KERNEL(transpose_image, IN(float) in, OUT(float) out, VALUE(uint) side) {
  out[GLOBAL_X * side + GLOBAL_Y] = in[GLOBAL_Y * side + GLOBAL_X];
}

KERNEL(max_pool, IN(float) in, OUT(float) out, VALUE(uint) side) {
  IN(float) corner = in + 4 * GLOBAL_Y * side + 2 * GLOBAL_X;
  out[GLOBAL_Y * side + GLOBAL_X] = fmax(fmax(corner[0], corner[1]), fmax(corner[2 * side], corner[2 * side + 1]));
}

KERNEL(resize, IN(float) in, OUT(float) out, VALUE(uint) side) {
  const float x = 0.75f * (float)(int)GLOBAL_X, y = 0.75f * (float)(int)GLOBAL_Y;
  const float across = x - floor(x), down = y - floor(y);
  const uint at = (int)y * side + (int)x;
  const float upper = in[at] + across * (in[at + 1] - in[at]);
  const float lower = in[at + side] + across * (in[at + side + 1] - in[at + side]);
  out[GLOBAL_Y * side + GLOBAL_X] = upper + down * (lower - upper);
}

KERNEL(plain_product, IN(float) a, IN(float) b, OUT(float) out, VALUE(uint) side) {
  float sum = 0.0f;
  for (Index k = 0; k < side; ++k) sum += a[GLOBAL_Y * side + k] * b[k * side + GLOBAL_X];
  out[GLOBAL_Y * side + GLOBAL_X] = sum;
}

KERNEL(transposed_product, IN(float) a, IN(float) b, OUT(float) out, VALUE(uint) side) {
  float sum = 0.0f;
  for (Index k = 0; k < side; ++k) sum += a[GLOBAL_Y * side + k] * b[GLOBAL_X * side + k];
  out[GLOBAL_Y * side + GLOBAL_X] = sum;
}
