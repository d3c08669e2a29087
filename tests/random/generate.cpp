#include "generate.hpp"

#include "shapes.hpp"

namespace metalloid::test::random {

Trial generate(uint64_t seed, const Features& leftOut) {
  // These are drawn once, or else what the reference refuses most often would become rare.
  std::mt19937_64 engine(~seed);
  const uint64_t roll = engine() % 8;
  const auto write = roll < 2 ? writeMap : roll == 2 ? writeReduction : roll == 3 ? writeRows : writeTangle;
  Features features;
  for (const FeatureFacts& facts : allFeatures)
    if (engine() % 100 < facts.percent && !leftOut.contains(facts.feature)) features.insert(facts.feature);
  for (uint64_t attempt = 0;; ++attempt) {
    Draft draft(seed, attempt, features);
    write(draft);
    if (auto trial = interpret(std::move(draft.kernel))) return std::move(*trial);
  }
}

} // namespace metalloid::test::random
