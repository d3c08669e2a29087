// The compiler turns @[] and @{} into loads of these two.
#include "foundation/values.hpp"

using namespace metalloid::runtime;

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
METALLOID_API NS::Array* __NSArray0__;
METALLOID_API NS::Dictionary* __NSDictionary0__;
}
// NOLINTEND(bugprone-reserved-identifier)

[[gnu::constructor(metalloid::objc::afterLoading + 1)]] static void makeEmptyLiterals() {
  __NSArray0__ = immortal(make<NS::Array>());
  __NSDictionary0__ = immortal(make<NS::Dictionary>());
}
