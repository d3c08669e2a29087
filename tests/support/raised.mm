#include "raised.hpp"

#import <Foundation/NSException.h>
#import <Foundation/NSString.h>

std::string metalloid::test::raised(void (^body)()) {
  @try {
    body();
  } @catch (NSException* exception) {
    return std::string(exception.name.UTF8String) + ": " + (exception.reason ? exception.reason.UTF8String : "");
  }
  return {};
}
