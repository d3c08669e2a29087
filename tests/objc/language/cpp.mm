// Objective-C++.
#include "check.h"

#include <exception>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

template <char letter> struct Noisy {
  static constexpr char made[] = {'+', letter, 0}, ended[] = {'-', letter, 0};
  Noisy() { note(made); }
  ~Noisy() { note(ended); }
};

struct Unmakeable {
  Unmakeable() { throw std::runtime_error("no"); }
};

} // namespace

@interface WithMembers : NSObject
@property std::vector<int> numbers;
@end

@implementation WithMembers {
  Noisy<'a'> _member;
}
@end

@interface WithMoreMembers : WithMembers
@end

@implementation WithMoreMembers {
  Noisy<'b'> _another;
}
- (void)dealloc {
  note("dealloc");
}
@end

@interface WithFailingMember : WithMembers
@end

@implementation WithFailingMember {
  Unmakeable _failing;
}
@end

TEST(MembersAreConstructedAndDestroyedInOrder) {
  @autoreleasepool {
    WithMembers* object = [WithMoreMembers new];
    object.numbers = std::vector<int>{1, 2, 3};
    CHECK(object.numbers.size() == 3);
  }
  CHECK_NOTES("+a +b dealloc -b -a");
}

TEST(AMemberThatThrowsUndoesTheOthers) {
  try {
    CHECK(![WithFailingMember new]);
  } catch (const std::runtime_error& problem) {
    note(problem.what());
  }
  CHECK_NOTES("+a -a no");
}

TEST(BlocksCopyAndDestroyCppObjects) {
  const auto shared = std::make_shared<int>(5);
  @autoreleasepool {
    int (^block)();
    {
      const std::shared_ptr<const int> captured = shared;
      __block std::shared_ptr<const int> variable = shared;
      block = ^{
        return *captured + *variable;
      };
    }
    CHECK(shared.use_count() == 3 && block() == 10);
    block = [shared] { return *shared; };
    CHECK(block() == 5);
  }
  CHECK(shared.use_count() == 1);
}

TEST(ContainersHoldStrongAndWeakReferences) {
  std::vector<__weak id> weak;
  @autoreleasepool {
    std::vector<id> strong;
    for (int index = 0; index < 20; ++index) weak.push_back(strong.emplace_back([NSObject new]));
    CHECK(weak[0] == strong[0] && weak[19] == strong[19]);
  }
  CHECK(!weak[0] && !weak[19]);
}

TEST(AnObjectiveCExceptionUnwindsCpp) {
  try {
    const Noisy<'a'> local;
    [NSException raise:@"name" format:@"reason"];
  } catch (const std::exception&) {
    note("wrong");
  } catch (NSString*) {
    note("wrong");
  } catch (NSException* exception) {
    note(exception.reason.UTF8String);
  }
  CHECK_NOTES("+a -a reason");
}

TEST(ACppExceptionPassesCatchAndRunsFinally) {
  try {
    @try {
      throw std::runtime_error("problem");
    } @catch (id exception) {
      note("wrong");
    } @finally {
      note("finally");
    }
  } catch (const std::runtime_error& problem) {
    note(problem.what());
  }
  CHECK_NOTES("finally problem");
}

TEST(AnExceptionMayBeKeptAndThrownLater) {
  std::exception_ptr kept;
  @autoreleasepool {
    try {
      [NSException raise:@"name" format:@"reason"];
    } catch (...) {
      kept = std::current_exception();
    }
  }
  CHECK(raises(@"name", "reason", ^{
    std::rethrow_exception(kept);
  }));
}
