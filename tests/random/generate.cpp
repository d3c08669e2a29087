#include "generate.hpp"

#include "shapes.hpp"

namespace metalloid::test::random {

Trial generate(uint64_t seed) {
  const auto write = seed % 8 == 0 ? writeMap : seed % 8 == 1 ? writeReduction : writeTangle;
  for (uint64_t attempt = 0;; ++attempt) {
    Draft draft(seed, attempt);
    write(draft);
    if (auto trial = interpret(std::move(draft.kernel))) return std::move(*trial);
  }
}

} // namespace metalloid::test::random
