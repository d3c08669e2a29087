#include "metal/commands/log_state.hpp"

#include "objc/program.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::LogStateDescriptor> : Copyable<MTL::LogStateDescriptor> {
  MTL::LogLevel level = MTL::LogLevelDebug;
  NS::Integer bufferSize = ir::logBufferSize;
};

void State<MTL::LogState>::addHandler(const MTL::LogHandlerFunction& handler) {
  const std::lock_guard lock(mutex_);
  if (handler) handlers_.push_back(handler);
}

void State<MTL::LogState>::deliver(std::span<const ir::LogMessage> messages) {
  std::unique_lock lock(mutex_);
  const std::vector<MTL::LogHandlerFunction> handlers = handlers_;
  lock.unlock();
  for (const ir::LogMessage& message : messages) {
    const auto level = MTL::LogLevel(MTL::LogLevelDebug + int(message.type));
    if (level < level_ && !message.isNotice) continue;
    if (handlers.empty()) std::fprintf(stderr, "%s\n", message.line().c_str());
    for (const MTL::LogHandlerFunction& handler : handlers)
      callProgram([&] {
        handler(makeString(message.subsystem).get(), makeString(message.category).get(), level,
                makeString(message.text).get());
      });
  }
}

MTL::LogState* defaultLogState() {
  static MTL::LogState* const only = immortal(make<MTL::LogState>(MTL::LogLevelDebug, ir::logBufferSize));
  return only;
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

NS::String* const MTL::LogStateErrorDomain = immortal(makeString("MTLLogStateErrorDomain"));

METALLOID_ALLOC_AND_INIT(MTL::LogStateDescriptor)
METALLOID_PROPERTY(MTL::LogStateDescriptor, MTL::LogLevel, level, setLevel)
METALLOID_PROPERTY(MTL::LogStateDescriptor, NS::Integer, bufferSize, setBufferSize)

MTL::LogState* MTL::Device::newLogState(const LogStateDescriptor* descriptor, NS::Error** error) {
  return with(this, [&](auto&) {
    return reporting(error, LogStateErrorDomain, descriptor ? LogStateErrorInvalidSize : LogStateErrorInvalid, [&] {
      constexpr NS::Integer least = kibibyte, most = 1024 * mebibyte;
      const NS::Integer size = required(descriptor, "descriptor").bufferSize;
      if (size < least || size > most) fail("the log's size is {}, and must be from {} to {}", size, least, most);
      return owned(make<LogState>(descriptor->level(), size_t(size)));
    });
  });
}

void MTL::LogState::addLogHandler(const LogHandlerFunction& handler) {
  with(this, [&](auto& self) { self.addHandler(handler); });
}
