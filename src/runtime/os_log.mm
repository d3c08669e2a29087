#include "objc/object.hpp"
#include "objc/pool.hpp"
#include "support/shielded.hpp"

#import <Foundation/NSString.h>
#include <os/log.h>

using namespace metalloid;

@implementation os_log_s {
@public
  std::string prefix_;
}
@end

namespace {

// Makes %{public}s into %s.
std::string withoutBraces(std::string format) {
  for (size_t at = format.find('%'); at != std::string::npos; at = format.find('%', at + 2))
    if (const size_t end = format.find('}', at); format[at + 1] == '{' && end != std::string::npos)
      format.erase(at + 1, end - at);
  return format;
}

} // namespace

void* os_retain(void* object) { return objc_retain(static_cast<id>(object)); }
void os_release(void* object) { objc_release(static_cast<id>(object)); }

os_log_t _os_log_default() {
  static const os_log_t log = [] {
    os_log_t made = [os_log_s new];
    objc::objectOf(made).references = objc::Object::immortalCount;
    return made;
  }();
  return log;
}

os_log_t os_log_create(const char* subsystem, const char* category) {
  return shielded([&] {
    os_log_t log = [os_log_s new];
    log->prefix_ = fmt::format("[{}:{}] ", subsystem ? subsystem : "", category ? category : "");
    return log;
  });
}

bool os_log_type_enabled(os_log_t log, os_log_type_t type) {
  return log && type != OS_LOG_TYPE_INFO && type != OS_LOG_TYPE_DEBUG;
}

void os_log_with_type(os_log_t log, os_log_type_t type, const char* format, ...) {
  if (!os_log_type_enabled(log, type) || !format) return;
  va_list arguments;
  va_start(arguments, format);
  shielded([&] {
    const objc::Pool pool;
    NSString* text = [[NSString alloc] initWithFormat:objc::makeString(withoutBraces(format)) arguments:arguments];
    std::fprintf(stderr, "%s%s\n", log->prefix_.c_str(), [text autorelease].UTF8String);
  });
  va_end(arguments);
}
