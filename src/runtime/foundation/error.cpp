#include "foundation/values.hpp"

#include <fmt/format.h>

namespace metalloid::runtime {

std::string State<NS::Error>::description() const {
  const std::string origin = fmt::format("Error Domain={} Code={}", textOf(domain.get()), code);
  const auto* message = userInfo->object<NS::String>(NS::LocalizedDescriptionKey);
  return message ? fmt::format("{} \"{}\"", origin, textOf(message)) : origin;
}

Ref<NS::Error> makeError(NS::String* domain, NS::Integer code, std::string_view description) {
  const auto userInfo = make<NS::Dictionary>();
  stateOf(userInfo).set(retained(NS::LocalizedDescriptionKey), makeString(description));
  return NS::TransferPtr(NS::Error::alloc()->init(domain, code, userInfo.get()));
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

NS::String* const NS::CocoaErrorDomain = immortal(makeString("NSCocoaErrorDomain"));
NS::String* const NS::POSIXErrorDomain = immortal(makeString("NSPOSIXErrorDomain"));
NS::String* const NS::LocalizedDescriptionKey = immortal(makeString("NSLocalizedDescription"));
NS::String* const NS::LocalizedFailureReasonErrorKey = immortal(makeString("NSLocalizedFailureReason"));
NS::String* const NS::LocalizedRecoverySuggestionErrorKey = immortal(makeString("NSLocalizedRecoverySuggestion"));

METALLOID_ALLOC_AND_INIT(NS::Error)
METALLOID_GETTER(NS::Error, NS::Integer, code, self.code)
METALLOID_GETTER(NS::Error, NS::String*, domain, self.domain.get())
METALLOID_GETTER(NS::Error, NS::Dictionary*, userInfo, self.userInfo.get())

NS::String* NS::Error::localizedFailureReason() const {
  return userInfo()->object<String>(LocalizedFailureReasonErrorKey);
}
NS::String* NS::Error::localizedRecoverySuggestion() const {
  return userInfo()->object<String>(LocalizedRecoverySuggestionErrorKey);
}

NS::String* NS::Error::localizedDescription() const {
  String* message = userInfo()->object<String>(LocalizedDescriptionKey);
  return message ? message : description();
}

NS::Error* NS::Error::error(ErrorDomain domain, Integer code, Dictionary* userInfo) {
  return alloc()->init(domain, code, userInfo)->autorelease();
}

NS::Error* NS::Error::init(ErrorDomain domain, Integer code, Dictionary* userInfo) {
  with(this, [&](auto& self) {
    self.domain = copied(domain);
    self.code = code;
    self.userInfo = copied(userInfo);
  });
  return this;
}
