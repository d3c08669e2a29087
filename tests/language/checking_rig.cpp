#include "checking_rig.hpp"

#include <numeric>
#include <sstream>

namespace metalloid::test {
namespace {

constexpr int maxLines = 256;
enum Outcome { Unreached = 0, Held = 1, Failed = 2 };

const std::string start = R"(
  #define CHECK(...) (outcomes[__LINE__] |= (__VA_ARGS__) ? 1 : 2)
  #define SAME(...) CHECK(identical(__VA_ARGS__))
  template <class A, class B> bool identical(A a, B b) { return is_same_v<A, B> && all(a == b); }
  kernel void k(device int* outcomes, const device int* n, constant int* table, device uchar* memory) {
  #line 0
)";

} // namespace

testing::AssertionResult CheckingRig::holds(const std::string& declarations, const std::string& body,
                                            const MTL::CompileOptions* options) {
  std::vector<int> numbers(64);
  std::iota(numbers.begin(), numbers.end(), 0);
  MTL::Buffer *outcomes = buffer(std::vector<int>(maxLines)), *n = buffer(numbers);
  run(pipeline(library(prelude + declarations + start + body + "\n}", options)),
      {outcomes, n, n, buffer(std::vector<uint8_t>(1024))}, size(1), size(1));

  const std::vector<int> found = read<int>(outcomes);
  std::istringstream lines(body);
  std::string line, faults;
  for (size_t index = 0; std::getline(lines, line); ++index) {
    const bool checks = line.find("CHECK(") != std::string::npos || line.find("SAME(") != std::string::npos;
    if (checks && found.at(index) != Held) faults += (found[index] & Failed ? "\nfailed:" : "\nnot reached:") + line;
  }
  return faults.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << faults;
}

} // namespace metalloid::test
