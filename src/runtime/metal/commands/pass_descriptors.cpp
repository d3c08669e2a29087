#include "metal/commands/counters.hpp"
#include "metal/descriptor_parts.hpp"

namespace metalloid::runtime {

constexpr size_t attachmentCount = 4;

template <>
struct State<MTL::ComputePassSampleBufferAttachmentDescriptor>
    : Copyable<MTL::ComputePassSampleBufferAttachmentDescriptor>, SampleAttachment {};

template <>
struct State<MTL::BlitPassSampleBufferAttachmentDescriptor> : Copyable<MTL::BlitPassSampleBufferAttachmentDescriptor>,
                                                              SampleAttachment {};

template <>
struct State<MTL::ComputePassSampleBufferAttachmentDescriptorArray>
    : PartArray<MTL::ComputePassSampleBufferAttachmentDescriptor, attachmentCount> {};

template <>
struct State<MTL::BlitPassSampleBufferAttachmentDescriptorArray>
    : PartArray<MTL::BlitPassSampleBufferAttachmentDescriptor, attachmentCount> {};

template <> struct State<MTL::ComputePassDescriptor> : Copyable<MTL::ComputePassDescriptor> {
  MTL::DispatchType dispatchType = MTL::DispatchTypeSerial;
  Part<MTL::ComputePassSampleBufferAttachmentDescriptorArray> attachments;
};

template <> struct State<MTL::BlitPassDescriptor> : Copyable<MTL::BlitPassDescriptor> {
  Part<MTL::BlitPassSampleBufferAttachmentDescriptorArray> attachments;
};

namespace {

template <class Descriptor> std::vector<SampleAttachment> attachmentsIn(const Descriptor* descriptor) {
  std::vector<SampleAttachment> found;
  if (const auto* array = descriptor ? stateOf(descriptor).attachments.find() : nullptr)
    for (const auto& part : stateOf(array).parts)
      if (part.find()->sampleBuffer()) found.push_back(stateOf(part.find()));
  return found;
}

} // namespace

std::vector<SampleAttachment> attachmentsOf(const MTL::ComputePassDescriptor* descriptor) {
  return attachmentsIn(descriptor);
}

std::vector<SampleAttachment> attachmentsOf(const MTL::BlitPassDescriptor* descriptor) {
  return attachmentsIn(descriptor);
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define METALLOID_PASS_DESCRIPTOR(Class, Attachment)                                                                   \
  METALLOID_ALLOC_AND_INIT(Class)                                                                                      \
  METALLOID_GETTER(Class, Attachment##Array*, sampleBufferAttachments, self.attachments.get())                         \
  METALLOID_PART_ARRAY(Attachment##Array, Attachment)                                                                  \
  METALLOID_ALLOC_AND_INIT(Attachment)                                                                                 \
  METALLOID_OBJECT_PROPERTY(Attachment, MTL::CounterSampleBuffer, sampleBuffer, setSampleBuffer, retained)             \
  METALLOID_PROPERTY(Attachment, NS::UInteger, startOfEncoderSampleIndex, setStartOfEncoderSampleIndex)                \
  METALLOID_PROPERTY(Attachment, NS::UInteger, endOfEncoderSampleIndex, setEndOfEncoderSampleIndex)
// NOLINTEND(bugprone-macro-parentheses)

METALLOID_PASS_DESCRIPTOR(MTL::ComputePassDescriptor, MTL::ComputePassSampleBufferAttachmentDescriptor)
METALLOID_PASS_DESCRIPTOR(MTL::BlitPassDescriptor, MTL::BlitPassSampleBufferAttachmentDescriptor)
METALLOID_PROPERTY(MTL::ComputePassDescriptor, MTL::DispatchType, dispatchType, setDispatchType)

MTL::ComputePassDescriptor* MTL::ComputePassDescriptor::computePassDescriptor() { return alloc()->autorelease(); }
MTL::BlitPassDescriptor* MTL::BlitPassDescriptor::blitPassDescriptor() { return alloc()->autorelease(); }
