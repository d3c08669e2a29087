// GPU traces are Xcode's format. Programs that can ask for one build, and learn that no destination is supported.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

METALLOID_API extern NS::String* const CaptureErrorDomain;

enum CaptureError : NS::Integer {
  CaptureErrorNotSupported = 1,
  CaptureErrorAlreadyCapturing = 2,
  CaptureErrorInvalidDescriptor = 3,
};

enum CaptureDestination : NS::Integer { CaptureDestinationDeveloperTools = 1, CaptureDestinationGPUTraceDocument = 2 };

class METALLOID_API CaptureDescriptor : public NS::Copying<CaptureDescriptor> {
public:
  static CaptureDescriptor* alloc();
  CaptureDescriptor* init();

  NS::Object* captureObject() const;
  void setCaptureObject(NS::Object* object);
  CaptureDestination destination() const;
  void setDestination(CaptureDestination destination);
  NS::URL* outputURL() const;
  void setOutputURL(const NS::URL* url);
};

class METALLOID_API CaptureScope : public NS::Referencing<CaptureScope> { // @protocol
public:
  Device* device() const;
  CommandQueue* commandQueue() const; // @nullable
  NS::String* label() const;
  void setLabel(const NS::String* label);

  void beginScope();
  void endScope();
};

class METALLOID_API CaptureManager : public NS::Referencing<CaptureManager> {
public:
  static CaptureManager* sharedCaptureManager();

  // @selector(newCaptureScopeWithDevice:)
  CaptureScope* newCaptureScope(const Device* device);
  // @selector(newCaptureScopeWithCommandQueue:)
  CaptureScope* newCaptureScope(const CommandQueue* queue);
  CaptureScope* defaultCaptureScope() const;
  void setDefaultCaptureScope(const CaptureScope* scope);

  bool supportsDestination(CaptureDestination destination);
  // @selector(startCaptureWithDescriptor:error:)
  bool startCapture(const CaptureDescriptor* descriptor, NS::Error** error);
  // @selector(startCaptureWithDevice:)
  void startCapture(const Device* device);
  // @selector(startCaptureWithCommandQueue:)
  void startCapture(const CommandQueue* queue);
  // @selector(startCaptureWithScope:)
  void startCapture(const CaptureScope* scope);
  void stopCapture();
  bool isCapturing() const;
};

} // namespace MTL
