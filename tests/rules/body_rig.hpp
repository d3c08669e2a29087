#pragma once

#include "rig.hpp"

namespace metalloid::test {

// Runs the body of a kernel, with fast math, in three threadgroups of three SIMD-groups. It sees the buffers `in` and
// `out`, the array `tile`, the indices `i`, `g`, `t`, `lane` and `simd`, its own input `x`, and `sync()`, a barrier.
class BodyRig : public Rig {
public:
  static constexpr int groupSize = 96, threadCount = 3 * groupSize;
  static constexpr int untouched = int(0xCDCDCDCD);

  struct Thread {
    int g, t, lane, simd, x;
    const int* group; // the inputs of its threadgroup
    const int* lanes; // and of its SIMD-group

    // Of term(input) over the SIMD-group.
    template <class Term> int sum(Term term) const {
      int total = 0;
      for (int other = 0; other < 32; ++other) total += term(lanes[other]);
      return total;
    }
  };

  MTL::ComputePipelineState* compileBody(const std::string& body, const std::string& functions = "") {
    const std::string source = prelude + "void sync() { threadgroup_barrier(mem_flags::mem_threadgroup); }\n" +
                               functions + R"(
      kernel void k(const device int* in, device int* out, uint i [[thread_position_in_grid]],
                    uint g [[threadgroup_position_in_grid]], uint t [[thread_index_in_threadgroup]],
                    uint lane [[thread_index_in_simdgroup]], uint simd [[simdgroup_index_in_threadgroup]]) {
        threadgroup int tile[96];
        int x = in[i];
      )" + body + "\n}";
    return pipeline(library(source, MTL::CompileOptions::alloc()->init()->autorelease()));
  }

  std::vector<int> forEachThread(const std::function<int(const Thread&)>& want) const {
    std::vector<int> all;
    for (int i = 0; i < threadCount; ++i) {
      const int t = i % groupSize, lane = t % 32;
      all.push_back(want({i / groupSize, t, lane, t / 32, input[i], &input[i - t], &input[i - lane]}));
    }
    return all;
  }

  testing::AssertionResult gives(const std::string& body, const std::function<int(const Thread&)>& want,
                                 const std::string& functions = "") {
    MTL::Buffer* out = output<int>(threadCount);
    run(compileBody(body, functions), {buffer(input), out}, size(threadCount), size(groupSize));
    return same(read<int>(out), forEachThread(want));
  }

  const std::vector<int> input = randomValues<int>(threadCount, 1, 9999);
};

} // namespace metalloid::test
