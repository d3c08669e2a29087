// What a command buffer that failed can tell, beyond its error's text.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

// In the error's userInfo, a CommandBufferEncoderInfo for each encoder, if the error options asked for them.
METALLOID_API extern NS::String* const CommandBufferEncoderInfoErrorKey;

enum CommandEncoderErrorState : NS::Integer {
  CommandEncoderErrorStateUnknown = 0,
  CommandEncoderErrorStateCompleted = 1,
  CommandEncoderErrorStateAffected = 2,
  CommandEncoderErrorStatePending = 3,
  CommandEncoderErrorStateFaulted = 4,
};

class METALLOID_API CommandBufferEncoderInfo : public NS::Referencing<CommandBufferEncoderInfo> { // @protocol
public:
  NS::String* label() const;
  NS::Array* debugSignposts() const; // @of(NS::String)
  CommandEncoderErrorState errorState() const;
};

enum FunctionLogType : NS::UInteger { FunctionLogTypeValidation = 0 };

class METALLOID_API FunctionLogDebugLocation : public NS::Referencing<FunctionLogDebugLocation> { // @protocol
public:
  NS::String* functionName() const;
  NS::URL* URL() const;
  NS::UInteger line() const;
  NS::UInteger column() const;
};

// An error that the checker found. Its description is the report.
class METALLOID_API FunctionLog : public NS::Referencing<FunctionLog> { // @protocol
public:
  FunctionLogType type() const;
  NS::String* encoderLabel() const;                // @nullable
  Function* function() const;                      // @nullable
  FunctionLogDebugLocation* debugLocation() const; // @nullable
};

// An array of FunctionLog.
class METALLOID_API LogContainer : public NS::Referencing<LogContainer, NS::Array> { // @protocol
};

} // namespace MTL
