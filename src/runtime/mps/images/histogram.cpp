#include "metal/code/built_in.hpp"
#include "metal/commands/dispatcher.hpp"
#include "mps/images/pass.hpp"

namespace metalloid::runtime {
namespace {

constexpr NS::UInteger mostEntries = 1 << 24;
constexpr uint32_t tileWidth = 256, tileHeight = 32;

struct Settings {
  vector_float4 least, scale, threshold;
  std::array<uint32_t, 2> origin, size;
  uint32_t entries;
};

// A threadgroup takes a tile, and each thread a column of that. It counts by itself if it has the room.
constexpr std::string_view counting = R"(
  struct Settings {
    float4 least, scale, threshold;
    uint2 origin, size;
    uint entries;
  };

  kernel void histogram(texture2d<float, access::read> source, device atomic_uint* totals, constant Settings& settings,
                        threadgroup atomic_uint* counts, uint2 at [[thread_position_in_grid]],
                        uint column [[thread_index_in_threadgroup]]) {
    const uint all = COUNTS_BY_ITSELF ? CHANNELS * settings.entries : 0;
    for (uint entry = column; entry < all; entry += TILE_WIDTH) atomic_store_explicit(&counts[entry], 0, memory_order_relaxed);
    threadgroup_barrier(mem_flags::mem_threadgroup);

    const uint end = min((at.y + 1) * TILE_HEIGHT, settings.size.y);
    for (uint y = at.y * TILE_HEIGHT; y < end && at.x < settings.size.x; ++y) {
      const float4 color = source.read(settings.origin + uint2(at.x, y));
      const uint4 entries = min(uint4(max((color - settings.least) * settings.scale, 0)), settings.entries - 1);
      for (int channel = FIRST_CHANNEL; channel < FIRST_CHANNEL + CHANNELS; ++channel) {
        if (!(color[channel] >= settings.threshold[channel])) continue;
        const uint entry = (channel - FIRST_CHANNEL) * settings.entries + entries[channel];
        if (COUNTS_BY_ITSELF)
          atomic_fetch_add_explicit(&counts[entry], 1, memory_order_relaxed);
        else
          atomic_fetch_add_explicit(&totals[entry], 1, memory_order_relaxed);
      }
    }

    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint entry = column; entry < all; entry += TILE_WIDTH)
      if (const uint count = atomic_load_explicit(&counts[entry], memory_order_relaxed))
        atomic_fetch_add_explicit(&totals[entry], count, memory_order_relaxed);
  })";

} // namespace

template <> struct State<MPS::ImageHistogram> : State<MPS::Kernel> {
  Object* copy() override { return objc::duplicate(*this); }

  unsigned channelsFor(const PixelFormatFacts& format) const {
    return std::min(channelsOf(format), info.histogramForAlpha ? 4U : 3U);
  }
  uint64_t bytesFor(const PixelFormatFacts& format) const {
    return channelsFor(format) * info.numberOfHistogramEntries * sizeof(uint32_t);
  }

  void encode(CommandBuffer& commands, State<MTL::Texture>& source, State<MTL::Buffer>& totals, uint64_t offset) const {
    const uint64_t size = bytesFor(source.format);
    const Range bytes = checkedRange(totals, offset, size, "histogram buffer");
    commands.hold(totals, "histogram buffer");
    if (zeroHistogram) {
      commands.use(totals, bytes, true);
      commands.batch().commands.emplace_back(engine::Fill{totals.address + offset, size, 0});
    }
    const auto [origin, box] = clipped(clipRectSource, source);
    const auto entries = uint32_t(info.numberOfHistogramEntries);
    const Settings settings{info.minPixelValue,
                            float(entries) / (info.maxPixelValue - info.minPixelValue),
                            threshold,
                            {uint32_t(origin.x), uint32_t(origin.y)},
                            {uint32_t(box.width), uint32_t(box.height)},
                            entries};
    const bool countsByItself = size <= maxThreadgroupMemory;
    const std::string code = fmt::format(
        "enum {{ TILE_WIDTH = {}, TILE_HEIGHT = {}, FIRST_CHANNEL = {}, CHANNELS = {}, COUNTS_BY_ITSELF = {} }};{}",
        tileWidth, tileHeight, source.pixelFormat == MTL::PixelFormatA8Unorm ? 3 : 0, channelsFor(source.format),
        countsByItself, counting);
    Dispatcher dispatcher(commands, /*isConcurrent=*/false);
    dispatcher.setPipeline(builtInPipeline(device, code, "histogram"));
    dispatcher.setTexture(handleOf(source), 0);
    dispatcher.setBuffer(handleOf(totals), offset, 0);
    dispatcher.setBytes(&settings, sizeof settings, 1);
    dispatcher.setThreadgroupMemoryLength(countsByItself ? roundUp(size, 16) : 0, 0);
    dispatcher.dispatch(
        {{divideUp(box.width, tileWidth), divideUp(box.height, tileHeight), 1}, {tileWidth, 1, 1}, true});
  }

  MPS::ImageHistogramInfo info{256, false, 0, 1};
  MTL::Region clipRectSource = MPS::RectNoClip;
  bool zeroHistogram = true;
  vector_float4 threshold = 0;
};

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

METALLOID_ALLOC(MPS::ImageHistogram)
METALLOID_GETTER(MPS::ImageHistogram, MPS::ImageHistogramInfo, histogramInfo, self.info)
METALLOID_PROPERTY(MPS::ImageHistogram, MTL::Region, clipRectSource, setClipRectSource)
METALLOID_PROPERTY(MPS::ImageHistogram, bool, zeroHistogram, setZeroHistogram)

MPS::ImageHistogram* MPS::ImageHistogram::init(MTL::Device* device, const ImageHistogramInfo* info) {
  return initKernel(this, device, [&](auto& self) {
    if (!info) fail("the histogram's info is null");
    if (info->numberOfHistogramEntries == 0 || info->numberOfHistogramEntries > mostEntries)
      fail("the number of entries is {}, and must be from 1 to {}", info->numberOfHistogramEntries, mostEntries);
    self.info = *info;
  });
}

void MPS::ImageHistogram::getThreshold(void* value) const {
  with(this, [&](auto& self) { std::memcpy(value, &self.threshold, sizeof self.threshold); });
}

void MPS::ImageHistogram::setThreshold(const void* value) {
  with(this, [&](auto& self) { std::memcpy(&self.threshold, value, sizeof self.threshold); });
}

size_t MPS::ImageHistogram::histogramSizeForSourceFormat(MTL::PixelFormat format) {
  return with(this, [&](auto& self) { return self.bytesFor(factsOf(format)); });
}

void MPS::ImageHistogram::encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer, const MTL::Texture* source,
                                                const MTL::Buffer* histogram, NS::UInteger histogramOffset) {
  encodeKernel(this, commandBuffer, [&](const auto& self, CommandBuffer& commands) {
    self.encode(commands, requiredImage(source, "source texture"), required(histogram, "histogram buffer"),
                histogramOffset);
  });
}
