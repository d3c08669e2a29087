#include "mps/images/pass.hpp"

#include "metal/code/built_in.hpp"
#include "metal/commands/dispatcher.hpp"

namespace metalloid::runtime {
namespace {

struct alignas(8) Frame {
  std::array<uint32_t, 2> origin;
  std::array<int32_t, 2> offset;
  float alphaOutside;
};

constexpr std::string_view beforeFilter = R"(
  enum { zero, clamped, mirrored, mirroredWithEdge };

  struct Frame {
    uint2 origin;
    int2 offset;
    float alphaOutside;
  };

  struct Source {
    float4 at(int2 place) const {
      const int2 size(image.get_width(), image.get_height());
      place += frame.offset;
      if (EDGE_MODE == mirrored || EDGE_MODE == mirroredWithEdge) {
        const int repeated = EDGE_MODE == mirroredWithEdge;
        const int2 period = max(2 * (size - 1 + repeated), 1);
        place = (place % period + period) % period;
        place = min(place, period - repeated - place);
      }
      const int2 inside = clamp(place, 0, size - 1);
      const float4 color = image.read(uint2(inside));
      return EDGE_MODE == zero && any(inside != place) ? float4(0, 0, 0, frame.alphaOutside) : color;
    }

    texture2d<float, access::read> image;
    Frame frame;
  };
)";

constexpr std::string_view afterFilter = R"(
  kernel void NAME(texture2d<float, access::read> source, texture2d<float, access::write> destination,
                   constant Frame& frame, constant Settings& settings, const device float* table,
                   uint2 at [[thread_position_in_grid]]) {
    destination.write(apply(Source{source, frame}, int2(at), settings, table), frame.origin + at);
  })";

// It keeps negative values, and more bits than the source has.
MTL::PixelFormat formatBetweenPasses(const State<MTL::Texture>& source) {
  using enum ir::Source;
  const bool isRed =
      swizzled(source.format.texel.sources, Zero, One, source.swizzle) == std::array{First, Zero, Zero, One};
  if (hasBytes(source.format)) return isRed ? MTL::PixelFormatR16Float : MTL::PixelFormatRGBA16Float;
  return isRed ? MTL::PixelFormatR32Float : MTL::PixelFormatRGBA32Float;
}

} // namespace

State<MTL::Texture>& requiredImage(const MTL::Texture* handle, const char* what) {
  State<MTL::Texture>& texture = required(handle, what);
  if (texture.textureType != MTL::TextureType2D)
    fail("the {} is a {} one, and must be 2D", what, factsOf(texture.textureType).name);
  if (texture.format.isInteger()) fail("the {} has the format {}, which is of integers", what, texture.format.name);
  return texture;
}

MTL::Region clipped(const MTL::Region& region, const State<MTL::Texture>& texture) {
  const NS::UInteger x = std::min(region.origin.x, texture.width), y = std::min(region.origin.y, texture.height);
  return {x, y, std::min(region.size.width, texture.width - x), std::min(region.size.height, texture.height - y)};
}

unsigned channelsOf(const PixelFormatFacts& format) {
  return std::ranges::count_if(format.texel.sources, [](ir::Source source) { return source < ir::Source::Zero; });
}

void Pass::encode(const Filter& filter) const {
  const std::string code = fmt::format("#define EDGE_MODE {}\n#define NAME {}\n{}{}{}", NS::UInteger(edgeMode),
                                       filter.name, beforeFilter, filter.code, afterFilter);
  const Frame frame{{uint32_t(region.origin.x), uint32_t(region.origin.y)}, offset, alphaOutside};
  Dispatcher dispatcher(commands, /*isConcurrent=*/false);
  dispatcher.setPipeline(builtInPipeline(commands.device, code, filter.name));
  dispatcher.setTexture(handleOf(*source), 0);
  dispatcher.setTexture(handleOf(*destination), 1);
  dispatcher.setBytes(&frame, sizeof frame, 0);
  dispatcher.setBytes(filter.settings.data(), filter.settings.size(), 1);
  if (const size_t size = filter.table.size_bytes(); size <= engine::Scratch::capacity)
    dispatcher.setBytes(filter.table.data(), size, 2);
  else
    dispatcher.setBuffer(makeBuffer(commands.device, filter.table.data(), size, MTL::ResourceStorageModePrivate).get(),
                         0, 2);
  dispatcher.dispatch({region.size, {simdWidth, 8, 1}});
}

void Pass::encode(const Filter& alongRows, const Filter& downColumns, int64_t firstRow, int64_t endRow) const {
  // Where the second pass strays, the rows that are kept reach the source's edge, so its edge mode serves for them.
  const int64_t height = int64_t(source->height);
  firstRow += offset[1];
  endRow += offset[1];
  const bool needsAll = edgeMode > MPS::ImageEdgeModeClamp && (firstRow < 0 || endRow > height);
  firstRow = needsAll ? 0 : std::clamp<int64_t>(firstRow, 0, height - 1);
  endRow = needsAll ? height : std::clamp(endRow, firstRow + 1, height);
  const MTL::Region rows(0, 0, region.size.width, endRow - firstRow);
  const auto between = makeTexture(commands.device,
                                   {.pixelFormat = formatBetweenPasses(*source),
                                    .width = rows.size.width,
                                    .height = rows.size.height,
                                    .usage = MTL::TextureUsageUnknown},
                                   MTL::ResourceStorageModePrivate);
  Pass{commands, source, &stateOf(between), rows, {offset[0], int32_t(firstRow)}, edgeMode, alphaOutside}.encode(
      alongRows);
  Pass{commands, &stateOf(between), destination, region, {0, int32_t(offset[1] - firstRow)}, edgeMode, alphaOutside}
      .encode(downColumns);
}

} // namespace metalloid::runtime
