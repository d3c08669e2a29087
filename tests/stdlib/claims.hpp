// Checks expressions of the shading language that should be true.
#pragma once

#include "rig.hpp"

namespace metalloid::test {

class Claims : public Rig {
public:
  // Runs one SIMD-group, and requires each claim in each lane. They see `lane`, and `one` and `nan`, which the
  // compiler cannot fold.
  void require(const std::vector<std::string>& claims, const std::string& declarations = "", bool fastMath = false) {
    std::string source = prelude + R"(
      template <class T, class U> bool equal(T x, U y) { return is_same_v<T, U> && all(x == y); }
      template <class T> bool near(T x, T y, float error = 1e-5f) { return all(abs(x - y) <= T(error)); }
      kernel void k(const device float* in, device bool* out, uint lane [[thread_index_in_simdgroup]]) {
        const float one = in[lane], nan = in[32];
    )" + declarations + "\n";
    for (const std::string& claim : claims) source += "out[lane] = " + claim + "; out += 32;\n";
    std::vector<float> in(32, 1);
    in.push_back(NAN);
    MTL::CompileOptions* options = safeMath();
    options->setFastMathEnabled(fastMath);
    MTL::Buffer* out = output<uint8_t>(32 * claims.size());
    run(pipeline(library(source + "}", options)), {buffer(in), out}, size(32), size(32));

    const std::vector<uint8_t> results = read<uint8_t>(out);
    for (auto first = results.begin(); const std::string& claim : claims) {
      EXPECT_TRUE(same<uint8_t>({first, first + 32}, std::vector<uint8_t>(32, 1))) << claim;
      first += 32;
    }
  }
};

} // namespace metalloid::test
