// What an encoder is told as it is made, above all the timestamps to take where it starts and where it ends.
#pragma once

#include "MTLCounterSampling.hpp"

namespace MTL {

enum DispatchType : NS::UInteger { DispatchTypeSerial = 0, DispatchTypeConcurrent = 1 };

class METALLOID_API ComputePassSampleBufferAttachmentDescriptor
    : public NS::Copying<ComputePassSampleBufferAttachmentDescriptor> {
public:
  static ComputePassSampleBufferAttachmentDescriptor* alloc();
  ComputePassSampleBufferAttachmentDescriptor* init();

  CounterSampleBuffer* sampleBuffer() const;
  void setSampleBuffer(const CounterSampleBuffer* buffer);
  NS::UInteger startOfEncoderSampleIndex() const; // CounterDontSample by default, as is the next
  void setStartOfEncoderSampleIndex(NS::UInteger index);
  NS::UInteger endOfEncoderSampleIndex() const;
  void setEndOfEncoderSampleIndex(NS::UInteger index);
};

class METALLOID_API ComputePassSampleBufferAttachmentDescriptorArray
    : public NS::Referencing<ComputePassSampleBufferAttachmentDescriptorArray> {
public:
  static ComputePassSampleBufferAttachmentDescriptorArray* alloc();
  ComputePassSampleBufferAttachmentDescriptorArray* init();

  // @selector(objectAtIndexedSubscript:)
  ComputePassSampleBufferAttachmentDescriptor* object(NS::UInteger index);
  // @selector(setObject:atIndexedSubscript:) @nullable(attachment)
  void setObject(const ComputePassSampleBufferAttachmentDescriptor* attachment, NS::UInteger index);
};

class METALLOID_API ComputePassDescriptor : public NS::Copying<ComputePassDescriptor> {
public:
  static ComputePassDescriptor* computePassDescriptor();
  static ComputePassDescriptor* alloc();
  ComputePassDescriptor* init();

  DispatchType dispatchType() const;
  void setDispatchType(DispatchType type);
  ComputePassSampleBufferAttachmentDescriptorArray* sampleBufferAttachments() const;
};

class METALLOID_API BlitPassSampleBufferAttachmentDescriptor
    : public NS::Copying<BlitPassSampleBufferAttachmentDescriptor> {
public:
  static BlitPassSampleBufferAttachmentDescriptor* alloc();
  BlitPassSampleBufferAttachmentDescriptor* init();

  CounterSampleBuffer* sampleBuffer() const;
  void setSampleBuffer(const CounterSampleBuffer* buffer);
  NS::UInteger startOfEncoderSampleIndex() const; // CounterDontSample by default, as is the next
  void setStartOfEncoderSampleIndex(NS::UInteger index);
  NS::UInteger endOfEncoderSampleIndex() const;
  void setEndOfEncoderSampleIndex(NS::UInteger index);
};

class METALLOID_API BlitPassSampleBufferAttachmentDescriptorArray
    : public NS::Referencing<BlitPassSampleBufferAttachmentDescriptorArray> {
public:
  static BlitPassSampleBufferAttachmentDescriptorArray* alloc();
  BlitPassSampleBufferAttachmentDescriptorArray* init();

  // @selector(objectAtIndexedSubscript:)
  BlitPassSampleBufferAttachmentDescriptor* object(NS::UInteger index);
  // @selector(setObject:atIndexedSubscript:) @nullable(attachment)
  void setObject(const BlitPassSampleBufferAttachmentDescriptor* attachment, NS::UInteger index);
};

class METALLOID_API BlitPassDescriptor : public NS::Copying<BlitPassDescriptor> {
public:
  static BlitPassDescriptor* blitPassDescriptor();
  static BlitPassDescriptor* alloc();
  BlitPassDescriptor* init();

  BlitPassSampleBufferAttachmentDescriptorArray* sampleBufferAttachments() const;
};

} // namespace MTL
