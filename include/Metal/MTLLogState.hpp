// Where the messages of a kernel's os_log go, other than to standard error.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

METALLOID_API extern NS::String* const LogStateErrorDomain;

enum LogStateError : NS::UInteger { LogStateErrorInvalidSize = 1, LogStateErrorInvalid = 2 };

enum LogLevel : NS::Integer {
  LogLevelUndefined = 0,
  LogLevelDebug = 1,
  LogLevelInfo = 2,
  LogLevelNotice = 3,
  LogLevelError = 4,
  LogLevelFault = 5,
};

class METALLOID_API LogStateDescriptor : public NS::Copying<LogStateDescriptor> {
public:
  static LogStateDescriptor* alloc();
  LogStateDescriptor* init();

  // Messages below the level are left out.
  LogLevel level() const;
  void setLevel(LogLevel level);

  // For each command buffer, from 1 KiB to 1 GiB.
  NS::Integer bufferSize() const;
  void setBufferSize(NS::Integer size);
};

// @nullable(subsystem, category)
using LogHandlerFunction =
    std::function<void(NS::String* subsystem, NS::String* category, LogLevel level, NS::String* message)>;

class METALLOID_API LogState : public NS::Referencing<LogState> { // @protocol
public:
  // It gets each of a command buffer's messages, before that one's completion handlers run.
  void addLogHandler(const LogHandlerFunction& handler);
};

} // namespace MTL
