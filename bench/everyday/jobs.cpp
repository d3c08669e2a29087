// The jobs of this folder's kernels, for the CPU. Each is checked against the same text, compiled for the host.
#include "../jobs.hpp"

#include "host_dialect.hpp"

#include <list>

namespace metalloid::bench {
namespace host {
#include "kernels.h"
}

namespace {

using Bytes = std::span<const std::byte>;
using Input = std::function<std::vector<std::byte>()>;

template <class Values> std::vector<std::byte> bytesOf(const Values& values) {
  const Bytes bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

Input floats(size_t count, unsigned slot = 0) {
  return [=] { return bytesOf(randomFloats(count, slot)); };
}

// Another `slot` gives other values.
Input words(size_t count, unsigned slot = 0, uint64_t limit = uint64_t(1) << 32) {
  return [=] {
    const auto random = randomWords((slot + 1) * count).last(count);
    std::vector<uint32_t> values(count);
    std::ranges::transform(random, values.begin(), [&](uint32_t value) { return value % limit; });
    return bytesOf(values);
  };
}

Input bytes(size_t count, unsigned slot = 0) { return words(count / 4, slot); }

// Where each row starts, and the last ends. Their lengths are below `longest`, and a higher `skew` makes most short.
Input rowStarts(size_t rows, unsigned longest, int skew = 1) {
  return [=] {
    std::vector<uint32_t> starts{0};
    for (const float random : randomFloats(rows))
      starts.push_back(starts.back() + uint32_t(longest * std::pow(random, skew)));
    return bytesOf(starts);
  };
}

struct Shape {
  host::Position threads;
  std::vector<Input> inputs;
  size_t outputBytes; // for each thread
  std::vector<uint32_t> words;
  double strayShare = 0; // of the results, where rounding decides between two
};

template <class Parameter> Parameter argumentOf(const Job& job, std::byte* output, size_t index) {
  if constexpr (!std::is_pointer_v<Parameter>)
    return job.words[index - job.inputs.size() - 1];
  else if constexpr (std::is_const_v<std::remove_pointer_t<Parameter>>)
    return reinterpret_cast<Parameter>(job.inputs[index].data());
  else
    return reinterpret_cast<Parameter>(output);
}

template <class T> bool agree(const void* got, Bytes wanted, const Tolerance& tolerance) {
  return matches(
      static_cast<const T*>(got), wanted.size() / sizeof(T),
      [&](size_t i) { return reinterpret_cast<const T*>(wanted.data())[i]; }, tolerance);
}

using Reference = std::function<void(const Job&, std::byte* output)>;

Row measure(Bench& bench, const char* kernel, const Shape& shape, const Reference& reference, bool givesFloats) {
  if (bench.onGPU()) return {};
  const auto [width, height] = shape.threads;
  Job job{kernel, shape.threads, {GROUP_SIZE, 1}, {}, width * height * shape.outputBytes, shape.words};
  if (height > 1) job.groupSize = {TILE, TILE};
  std::list<std::vector<std::byte>> inputs;
  for (const Input& make : shape.inputs) job.inputs.emplace_back(inputs.emplace_back(make()));
  std::vector<std::byte> wanted(job.outputBytes);
  reference(job, wanted.data());
  job.check = [&](const void* got) {
    // OpenCL's fast math may be this far off.
    return givesFloats ? agree<float>(got, wanted, {.error = 2e-3})
                       : agree<int>(got, wanted, {.error = 0, .strayShare = shape.strayShare});
  };
  return {height > 1 ? fmt::format("{}x{}", width, height) : powerOfTwo(width), {}, bench.compare(job)};
}

template <class... Parameters>
Benchmark everyday(const char* kernel, void (*thread)(host::Position, Parameters...), const std::string& suffix,
                   const Shape& shape) {
  const Reference reference = [=](const Job& job, std::byte* output) {
    size_t index = 0;
    const std::tuple<Parameters...> arguments{argumentOf<Parameters>(job, output, index++)...};
    for (size_t y = 0; y < job.threads[1]; ++y)
      for (size_t x = 0; x < job.threads[0]; ++x)
        std::apply([&](Parameters... each) { thread({x, y}, each...); }, arguments);
  };
  constexpr bool givesFloats = ((std::is_same_v<Parameters, float*> || std::is_same_v<Parameters, host::float4*> ||
                                 std::is_same_v<Parameters, host::Particle*>) ||
                                ...);
  std::string name = "everyday/" + (kernel + suffix);
  std::ranges::replace(name, '_', '-');
  return {name, [=](Bench& bench) { return measure(bench, kernel, shape, reference, givesFloats); }};
}

#define SIZED_JOB(kernel, suffix, ...) everyday(#kernel, host::kernel, suffix, {__VA_ARGS__})
#define JOB(kernel, ...) SIZED_JOB(kernel, "", __VA_ARGS__)

constexpr uint32_t k = 1024, m = k * k;

constexpr host::Position line(size_t count) { return {count, 1}; }
constexpr host::Position square(size_t side) { return {side, side}; }

Shape sparseRows(size_t rows, unsigned longest, int skew) {
  return {line(rows), {rowStarts(rows, longest, skew), words(2 * m, 0, 64 * k), floats(2 * m), floats(64 * k, 1)}, 4};
}

const Benchmark benchmarks[] = {
    SIZED_JOB(row_sum, "-12", line(256 * k), {floats(3 * m)}, 4, {12}),
    SIZED_JOB(row_sum, "-100", line(32 * k), {floats(3200 * k)}, 4, {100}),
    SIZED_JOB(row_sum, "-1024", line(4 * k), {floats(4 * m)}, 4, {k}),
    JOB(row_argmax, line(16 * k), {floats(4000 * k)}, 4, {250, 16 * k}),
    JOB(matrix_vector, line(8 * k), {floats(4 * m), floats(512, 1)}, 4, {512, 8 * k}),
    JOB(row_normalize, line(16 * k), {floats(2 * m)}, 512, {128}),
    JOB(row_softmax, line(32 * k), {floats(1280 * k)}, 160, {40}),
    JOB(row_smooth, line(8 * k), {floats(1600 * k)}, 800, {200}),
    JOB(row_energy, line(16 * k), {floats(4 * m)}, 4, {64}),
    JOB(byte_dot, line(16 * k), {bytes(16 * m), bytes(k, 1)}, 4, {k}),
    SIZED_JOB(nearest_centre, "-4", line(64 * k), {floats(256 * k), floats(128, 1)}, 4, {4, 32}, 1e-3),
    SIZED_JOB(nearest_centre, "-32", line(8 * k), {floats(256 * k), floats(2 * k, 1)}, 4, {32, 64}, 1e-3),
    JOB(nearest_code, line(16 * k), {words(128 * k), words(512, 300)}, 4, {64}),
    JOB(edit_distance, line(8 * k), {bytes(192 * k), bytes(24, 1)}, 4, {24}),
    JOB(row_range, line(32 * k), {words(2400 * k)}, 4, {75}),
    JOB(row_products, line(8 * k), {floats(1600 * k), floats(1600 * k, 1)}, 4, {200}),
    JOB(nearest_patch, line(16 * k), {bytes(256 * k), bytes(512, 1)}, 4, {16, 32}),

    JOB(move_particles, line(256 * k), {floats(7 * 256 * k)}, 28, {256 * k}),
    JOB(kinetic_energy, line(512 * k), {floats(7 * 512 * k)}, 4),
    JOB(complex_product, line(512 * k), {floats(m), floats(m, 1)}, 8),
    JOB(cross_product, line(512 * k), {floats(1536 * k), floats(1536 * k, 1)}, 12),
    JOB(eight_each, line(128 * k), {floats(m), floats(m, 1)}, 32),
    JOB(small_products, line(64 * k), {floats(m), floats(m, 1)}, 64),
    JOB(transform_points, line(512 * k), {floats(2 * m), floats(16, 1)}, 16),
    JOB(gray, line(2 * m), {bytes(6 * m)}, 1, {2 * m}),
    JOB(order_totals, line(m), {words(3 * m)}, 4),
    JOB(quantize_blocks, line(64 * k), {floats(2 * m)}, 32),
    JOB(rotate_vectors, line(256 * k), {floats(m), floats(768 * k, 1)}, 12),
    JOB(box_volumes, line(512 * k), {floats(3 * m)}, 4, {512 * k}),

    SIZED_JOB(sparse_product, "-short", sparseRows(128 * k, 16, 1)),
    SIZED_JOB(sparse_product, "-long", sparseRows(8 * k, 400, 1)),
    SIZED_JOB(sparse_product, "-skewed", sparseRows(32 * k, 500, 12)),
    JOB(segment_max, line(32 * k), {rowStarts(32 * k, 200, 2), words(4 * m)}, 4, {32 * k}),
    JOB(count_neighbours, line(64 * k), {rowStarts(64 * k, 64, 3), words(2 * m, 0, 64 * k), words(64 * k)}, 4),
    JOB(gather_values, line(m), {words(m, 0, 64 * k), floats(64 * k)}, 4),
    JOB(gather_points, line(m), {words(m, 0, 16 * k), floats(48 * k)}, 4),
    JOB(gather_rows, line(32 * k), {words(32 * k, 0, 4 * k), floats(256 * k)}, 256, {64}),
    JOB(scatter_values, line(512 * k), {floats(512 * k)}, 4, {512 * k}),
    JOB(map_bytes, line(2 * m), {bytes(2 * m), bytes(256, 1)}, 1),
    JOB(binary_search, line(128 * k), {rowStarts(16 * k, 64), words(128 * k, 0, 512 * k)}, 4, {16 * k}),
    JOB(find_byte, line(32 * k), {bytes(8 * m)}, 4, {256}),
    JOB(segment_mean, line(64 * k), {rowStarts(64 * k, 60), floats(2 * m)}, 4),
    JOB(find_key, line(32 * k), {rowStarts(32 * k, 120), words(2 * m, 0, 64), words(32 * k, 1, 64)}, 4),

    JOB(modular_product, line(m), {words(m), words(m, 1)}, 4),
    JOB(modular_power, line(64 * k), {words(64 * k)}, 4, {1'000'003}),
    JOB(modular_polynomial, line(64 * k), {words(64 * k), words(16, 1)}, 4, {1'000'000'007}),
    JOB(modular_butterfly, line(512 * k), {words(m), words(512 * k, 2)}, 8),
    JOB(mix_longs, line(m), {words(2 * m)}, 8),
    JOB(hash_keys, line(128 * k), {bytes(3 * m)}, 4, {24}),
    JOB(table_checksum, line(32 * k), {bytes(2 * m), words(256, 1)}, 4),
    JOB(chacha, line(32 * k), {words(16)}, 64),
    JOB(collatz, line(32 * k), {}, 4),
    JOB(common_divisor, line(64 * k), {words(64 * k), words(64 * k, 1)}, 4),
    JOB(insertion_sort, line(16 * k), {words(256 * k)}, 64),
    JOB(bitonic_step, line(2 * m), {words(2 * m)}, 4, {64, 512}),
    JOB(rank_values, line(4 * k), {words(4 * k)}, 4, {4 * k}),
    JOB(blend_bytes, line(4 * m), {bytes(4 * m), bytes(4 * m, 1)}, 1, {100}),
    JOB(mix_samples, line(2 * m), {bytes(4 * m), bytes(4 * m, 1)}, 2),

    JOB(box_blur, square(512), {floats(256 * k)}, 4, {512}),
    JOB(median_filter, square(512), {bytes(256 * k)}, 1, {512}),
    JOB(life, square(512), {bytes(256 * k)}, 1, {512}),
    JOB(sobel, square(k), {bytes(m)}, 1, {k}),
    JOB(convolve, line(512 * k), {floats(513 * k), floats(31, 1)}, 4, {31}),
    JOB(transpose_image, square(1200), {floats(1200 * 1200)}, 4, {1200}),
    JOB(max_pool, square(k), {floats(4 * m)}, 4, {k}),
    JOB(resize, square(k), {floats(m)}, 4, {k}),
    JOB(plain_product, square(320), {floats(320 * 320), floats(320 * 320, 1)}, 4, {320}),
    JOB(transposed_product, square(320), {floats(320 * 320), floats(320 * 320, 1)}, 4, {320}),

    JOB(price_options, line(512 * k), {floats(512 * k), floats(512 * k, 1)}, 4),
    JOB(gelu, line(m), {floats(m)}, 4),
    JOB(great_circle, line(512 * k), {floats(512 * k), floats(512 * k, 1)}, 4),
    JOB(encode_gamma, line(512 * k), {floats(512 * k)}, 4),
    JOB(throw_darts, line(16 * k), {words(16 * k)}, 4, {256}),
};

} // namespace
} // namespace metalloid::bench
