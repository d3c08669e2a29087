#include "mps/images/unary.hpp"

#include "metal/commands/blit_encoder.hpp"

namespace metalloid::runtime {
namespace {

using Unary = State<MPS::UnaryImageKernel>;

Ref<MTL::Texture> copyOf(State<MTL::Texture>& image, CommandBuffer& commands) {
  TextureSettings settings = image;
  settings.mipmapLevelCount = 1;
  auto copy = makeTexture(commands.device, settings, MTL::ResourceStorageModePrivate);
  commands.hold(stateOf(copy), "texture");
  const MTL::Region whole = clipped(MPS::RectNoClip, image);
  copyBox(commands, stateOf(copy), stateOf(copy).layout.locate(whole, 0, 0), image, image.layout.locate(whole, 0, 0),
          whole.size, image.layout.texelSize);
  return copy;
}

void encodeFilter(const Unary& kernel, CommandBuffer& commands, const MTL::Texture* from, const MTL::Texture* to) {
  State<MTL::Texture>& source = requiredImage(from, "source texture");
  State<MTL::Texture>& destination = requiredImage(to, "destination texture");
  commands.hold(source, "source texture");
  commands.hold(destination, "destination texture");
  if (kernel.edgeMode > MPS::ImageEdgeModeConstant) fail("{} is not a valid edge mode", NS::UInteger(kernel.edgeMode));
  // So far out, a kernel's coordinates still cannot overflow.
  static constexpr NS::Integer farthest = 1 << 28;
  const auto near = [](NS::Integer offset) { return int32_t(std::clamp(offset, -farthest, farthest)); };
  Pass pass{commands,
            &source,
            &destination,
            clipped(kernel.clipRect, destination),
            {near(kernel.offset.x), near(kernel.offset.y)},
            kernel.edgeMode == MPS::ImageEdgeModeConstant ? MPS::ImageEdgeModeZero : kernel.edgeMode,
            source.format.texel.sources[3] == ir::Source::One ? 1.0F : 0.0F};
  if (isEmpty(pass.region.size)) return;
  if (!kernel.hasTwoPasses() && &source.memory == &destination.memory && source.range.overlaps(destination.range))
    pass.source = &stateOf(copyOf(source, commands));
  kernel.filter(pass);
}

} // namespace

void Unary::filter(const Pass& /*pass*/) const { fail("the kernel is of an abstract class, and has no filter"); }

NS::UInteger checkedSide(NS::UInteger side, const char* what, NS::UInteger least, NS::UInteger most) {
  if (side % 2 == 0 || side < least || side > most)
    fail("the kernel's {} is {}, and must be an odd number from {} to {}", what, side, least, most);
  return side;
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

const MTL::Region MPS::RectNoClip(0, 0, 0, NS::UIntegerMax, NS::UIntegerMax, NS::UIntegerMax);

METALLOID_ALLOC(MPS::UnaryImageKernel)
METALLOID_PROPERTY(MPS::UnaryImageKernel, MTL::Region, clipRect, setClipRect)
METALLOID_PROPERTY(MPS::UnaryImageKernel, MPS::Offset, offset, setOffset)
METALLOID_PROPERTY(MPS::UnaryImageKernel, MPS::ImageEdgeMode, edgeMode, setEdgeMode)

void MPS::UnaryImageKernel::encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer, const MTL::Texture* sourceTexture,
                                                  const MTL::Texture* destinationTexture) {
  encodeKernel(this, commandBuffer, [&](const Unary& self, CommandBuffer& commands) {
    encodeFilter(self, commands, sourceTexture, destinationTexture);
  });
}

bool MPS::UnaryImageKernel::encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer, MTL::Texture** texture,
                                                  const CopyAllocator& allocator) {
  bool isEncoded = false;
  encodeKernel(this, commandBuffer, [&](const Unary& self, CommandBuffer& commands) {
    const bool isWritable = required(texture ? *texture : nullptr, "texture").allows(MTL::TextureUsageShaderWrite);
    const bool allocates = allocator && (!isWritable || self.prefersAllocator());
    auto result = allocates ? NS::TransferPtr(allocator(this, commandBuffer, *texture)) : retained(*texture);
    if (!result) return;
    self.requireReadyFor(commands);
    encodeFilter(self, commands, *texture, result.get());
    std::exchange(*texture, owned(std::move(result)))->release();
    isEncoded = true;
  });
  return isEncoded;
}
