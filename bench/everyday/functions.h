// Transcendental functions and other arithmetic on floats.

static inline float normal_share(float x) {
  const float k = 1.0f / (1.0f + 0.2316419f * fabs(x));
  const float series = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));
  const float tail = 0.39894228f * exp(-0.5f * x * x) * series;
  return x > 0.0f ? 1.0f - tail : tail;
}

KERNEL(price_options, IN(float) prices, IN(float) terms, OUT(float) out) {
  const float price = 0.5f + prices[GLOBAL_X], years = 0.25f + terms[GLOBAL_X], spread = 0.3f * sqrt(years);
  const float upper = (log(price) + 0.065f * years) / spread;
  out[GLOBAL_X] = price * normal_share(upper) - exp(-0.02f * years) * normal_share(upper - spread);
}

KERNEL(gelu, IN(float) in, OUT(float) out) {
  const float x = 8.0f * in[GLOBAL_X] - 4.0f;
  out[GLOBAL_X] = 0.5f * x * (1.0f + tanh(0.7978846f * (x + 0.044715f * x * x * x)));
}

KERNEL(great_circle, IN(float) latitudes, IN(float) longitudes, OUT(float) out) {
  const float north = sin(0.5f * (latitudes[GLOBAL_X] + 0.5f)), east = sin(0.5f * longitudes[GLOBAL_X]);
  const float share = north * north + 0.8776f * cos(latitudes[GLOBAL_X]) * east * east;
  out[GLOBAL_X] = 2.0f * atan2(sqrt(share), sqrt(1.0f - share));
}

KERNEL(encode_gamma, IN(float) in, OUT(float) out) {
  const float x = in[GLOBAL_X];
  out[GLOBAL_X] = x <= 0.0031308f ? 12.92f * x : 1.055f * pow(x, 1.0f / 2.4f) - 0.055f;
}

KERNEL(throw_darts, IN(uint) seeds, OUT(uint) out, VALUE(uint) count) {
  uint state = seeds[GLOBAL_X], hits = 0;
  for (uint dart = 0; dart < count; ++dart) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    const float x = (float)(state & 2047), y = (float)(state >> 21);
    if (x * x + y * y < 4194304.0f) ++hits;
  }
  out[GLOBAL_X] = hits;
}
