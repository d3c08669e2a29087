// Arrays of structures, and several neighbouring values for each thread.

typedef struct {
  float x, y, z, vx, vy, vz, mass;
} Particle;

KERNEL(move_particles, IN(Particle) in, OUT(Particle) out, VALUE(uint) count) {
  if (GLOBAL_X >= count) return;
  Particle particle = in[GLOBAL_X];
  particle.vy -= 0.098f * particle.mass;
  particle.x += 0.01f * particle.vx;
  particle.y += 0.01f * particle.vy;
  particle.z += 0.01f * particle.vz;
  out[GLOBAL_X] = particle;
}

KERNEL(kinetic_energy, IN(Particle) in, OUT(float) out) {
  IN(Particle) own = in + GLOBAL_X;
  out[GLOBAL_X] = 0.5f * own->mass * (own->vx * own->vx + own->vy * own->vy + own->vz * own->vz);
}

KERNEL(complex_product, IN(float) a, IN(float) b, OUT(float) out) {
  const Index real = 2 * GLOBAL_X, imaginary = real + 1;
  out[real] = a[real] * b[real] - a[imaginary] * b[imaginary];
  out[imaginary] = a[real] * b[imaginary] + a[imaginary] * b[real];
}

KERNEL(cross_product, IN(float) a, IN(float) b, OUT(float) out) {
  const Index x = 3 * GLOBAL_X, y = x + 1, z = x + 2;
  out[x] = a[y] * b[z] - a[z] * b[y];
  out[y] = a[z] * b[x] - a[x] * b[z];
  out[z] = a[x] * b[y] - a[y] * b[x];
}

KERNEL(eight_each, IN(float) a, IN(float) b, OUT(float) out) {
  for (Index at = 8 * GLOBAL_X, j = 0; j < 8; ++j) out[at + j] = 2.0f * a[at + j] + b[at + j];
}

KERNEL(small_products, IN(float) a, IN(float) b, OUT(float) out) {
  const Index first = 16 * GLOBAL_X;
  for (Index row = 0; row < 4; ++row)
    for (Index column = 0; column < 4; ++column) {
      float sum = 0.0f;
      for (Index k = 0; k < 4; ++k) sum += a[first + 4 * row + k] * b[first + 4 * k + column];
      out[first + 4 * row + column] = sum;
    }
}

KERNEL(transform_points, IN(float4) points, IN(float4) columns, OUT(float4) out) {
  const float4 point = points[GLOBAL_X];
  out[GLOBAL_X] = point.x * columns[0] + point.y * columns[1] + point.z * columns[2] + point.w * columns[3];
}

KERNEL(gray, IN(uchar) colours, OUT(uchar) out, VALUE(uint) count) {
  const Index i = GLOBAL_X;
  if (i < count) out[i] = (uchar)((77 * colours[3 * i] + 150 * colours[3 * i + 1] + 29 * colours[3 * i + 2]) >> 8);
}

typedef struct {
  uint customer;
  ushort quantity;
  uchar discount, flags;
  uint price;
} Order;

KERNEL(order_totals, IN(Order) orders, OUT(uint) out) {
  const Order order = orders[GLOBAL_X];
  out[GLOBAL_X] = order.flags & 1 ? order.customer : order.quantity * (order.price >> 20) * (256 - order.discount);
}

KERNEL(quantize_blocks, IN(float) in, OUT(char) out) {
  IN(float) block = in + 32 * GLOBAL_X;
  float most = 0.0f;
  for (int j = 0; j < 32; ++j) most = fmax(most, fabs(block[j]));
  const float scale = most > 0.97f ? 64.0f : 128.0f;
  for (int j = 0; j < 32; ++j) out[32 * GLOBAL_X + j] = (char)(block[j] * scale);
}

KERNEL(rotate_vectors, IN(float) turns, IN(float) in, OUT(float) out) {
  IN(float) q = turns + 4 * GLOBAL_X;
  IN(float) v = in + 3 * GLOBAL_X;
  const float x = 2.0f * (q[1] * v[2] - q[2] * v[1]), y = 2.0f * (q[2] * v[0] - q[0] * v[2]),
              z = 2.0f * (q[0] * v[1] - q[1] * v[0]);
  out[3 * GLOBAL_X] = v[0] + q[3] * x + q[1] * z - q[2] * y;
  out[3 * GLOBAL_X + 1] = v[1] + q[3] * y + q[2] * x - q[0] * z;
  out[3 * GLOBAL_X + 2] = v[2] + q[3] * z + q[0] * y - q[1] * x;
}

KERNEL(box_volumes, IN(float) boxes, OUT(float) out, VALUE(uint) count) {
  if (GLOBAL_X >= count) return;
  float volume = 1.0f;
  for (int axis = 0; axis < 3; ++axis) volume *= fabs(boxes[6 * GLOBAL_X + 3 + axis] - boxes[6 * GLOBAL_X + axis]);
  out[GLOBAL_X] = volume;
}
