// Runs a kernel of one thread that checks its own results.
#pragma once

#include "rig.hpp"

namespace metalloid::test {

class CheckingRig : public Rig {
public:
  // Whether every check in `body` is reached and holds. CHECK(condition) is one, and SAME(a, b) requires one type too.
  // The body has `n`, where n[i] is i but the compiler cannot know it; `table`, the same in the constant space; and
  // `memory`, 1,024 zero bytes in the device space.
  testing::AssertionResult holds(const std::string& declarations, const std::string& body,
                                 const MTL::CompileOptions* options = nullptr);
  testing::AssertionResult holds(const std::string& body) { return holds("", body); }
};

} // namespace metalloid::test
