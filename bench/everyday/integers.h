// Modular arithmetic, hashes, sorts and small integer types.

KERNEL(modular_product, IN(uint) a, IN(uint) b, OUT(uint) out) {
  out[GLOBAL_X] = (uint)((ulong)a[GLOBAL_X] * b[GLOBAL_X] % 998244353);
}

KERNEL(modular_power, IN(uint) in, OUT(uint) out, VALUE(uint) exponent) {
  ulong base = in[GLOBAL_X], power = 1;
  for (uint rest = exponent; rest > 0; rest >>= 1) {
    if (rest & 1) power = power * base % 4294967291UL;
    base = base * base % 4294967291UL;
  }
  out[GLOBAL_X] = (uint)power;
}

KERNEL(modular_polynomial, IN(uint) in, IN(uint) terms, OUT(uint) out, VALUE(uint) modulus) {
  const ulong x = in[GLOBAL_X];
  ulong sum = 0;
  for (int j = 0; j < 16; ++j) sum = (sum * x + terms[j]) % modulus;
  out[GLOBAL_X] = (uint)sum;
}

KERNEL(modular_butterfly, IN(uint) in, IN(uint) factors, OUT(uint) out) {
  const ulong modulus = 2013265921, even = in[2 * GLOBAL_X];
  const ulong odd = (ulong)in[2 * GLOBAL_X + 1] * factors[GLOBAL_X] % modulus;
  out[2 * GLOBAL_X] = (uint)((even + odd) % modulus);
  out[2 * GLOBAL_X + 1] = (uint)((even + modulus - odd) % modulus);
}

KERNEL(mix_longs, IN(ulong) in, OUT(ulong) out) {
  ulong z = in[GLOBAL_X] + 0x9E3779B97F4A7C15UL;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9UL;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBUL;
  out[GLOBAL_X] = z ^ (z >> 31);
}

KERNEL(hash_keys, IN(uchar) keys, OUT(uint) out, VALUE(uint) length) {
  uint hash = 2166136261u;
  for (Index j = 0; j < length; ++j) hash = (hash ^ keys[GLOBAL_X * length + j]) * 16777619u;
  out[GLOBAL_X] = hash;
}

KERNEL(table_checksum, IN(uchar) text, IN(uint) table, OUT(uint) out) {
  uint sum = ~0u;
  for (Index j = 0; j < 64; ++j) sum = table[(sum ^ text[GLOBAL_X * 64 + j]) & 255] ^ (sum >> 8);
  out[GLOBAL_X] = ~sum;
}

#define STIR(a, b, c, bits) (x[a] += x[b], x[c] ^= x[a], x[c] = x[c] << bits | x[c] >> (32 - bits))
#define QUARTER(a, b, c, d) (STIR(a, b, d, 16), STIR(c, d, b, 12), STIR(a, b, d, 8), STIR(c, d, b, 7))

KERNEL(chacha, IN(uint) key, OUT(uint) out) {
  uint x[16];
  for (int j = 0; j < 16; ++j) x[j] = key[j];
  x[12] = (uint)GLOBAL_X;
  for (int pass = 0; pass < 10; ++pass) {
    QUARTER(0, 4, 8, 12), QUARTER(1, 5, 9, 13), QUARTER(2, 6, 10, 14), QUARTER(3, 7, 11, 15);
    QUARTER(0, 5, 10, 15), QUARTER(1, 6, 11, 12), QUARTER(2, 7, 8, 13), QUARTER(3, 4, 9, 14);
  }
  for (int j = 0; j < 16; ++j) out[16 * GLOBAL_X + j] = x[j] + key[j];
}

KERNEL(collatz, OUT(uint) out) {
  uint steps = 0;
  for (ulong value = GLOBAL_X + 1; value != 1; ++steps) value = value & 1 ? 3 * value + 1 : value / 2;
  out[GLOBAL_X] = steps;
}

KERNEL(common_divisor, IN(uint) first, IN(uint) second, OUT(uint) out) {
  uint a = first[GLOBAL_X], b = second[GLOBAL_X];
  while (b != 0) {
    const uint rest = a % b;
    a = b;
    b = rest;
  }
  out[GLOBAL_X] = a;
}

KERNEL(insertion_sort, IN(uint) in, OUT(uint) out) {
  uint sorted[16];
  for (int i = 0; i < 16; ++i) {
    const uint value = in[16 * GLOBAL_X + i];
    int j = i;
    for (; j > 0 && sorted[j - 1] > value; --j) sorted[j] = sorted[j - 1];
    sorted[j] = value;
  }
  for (int i = 0; i < 16; ++i) out[16 * GLOBAL_X + i] = sorted[i];
}

KERNEL(bitonic_step, IN(uint) in, OUT(uint) out, VALUE(uint) distance, VALUE(uint) run) {
  const Index i = GLOBAL_X;
  const uint own = in[i], other = in[i ^ distance];
  out[i] = ((i & distance) == 0) == ((i & run) == 0) ? min(own, other) : max(own, other);
}

KERNEL(rank_values, IN(uint) in, OUT(uint) out, VALUE(uint) count) {
  uint rank = 0;
  for (Index j = 0; j < count; ++j) rank += in[j] < in[GLOBAL_X];
  out[GLOBAL_X] = rank;
}

KERNEL(blend_bytes, IN(uchar) a, IN(uchar) b, OUT(uchar) out, VALUE(uint) weight) {
  out[GLOBAL_X] = (uchar)((a[GLOBAL_X] * weight + b[GLOBAL_X] * (255 - weight)) / 255);
}

KERNEL(mix_samples, IN(short) a, IN(short) b, OUT(short) out) {
  out[GLOBAL_X] = (short)max(-32768, min(a[GLOBAL_X] + b[GLOBAL_X], 32767));
}
