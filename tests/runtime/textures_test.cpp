// Textures as the host sees them. No kernel runs, so the fake GPU takes these too.
#include "helpers.hpp"
#include "texture_rig.hpp"

#include <cfloat>
#include <numeric>

namespace metalloid::test {
namespace {

constexpr auto word = MTL::PixelFormatR32Uint, color = MTL::PixelFormatRGBA8Unorm;

Words counting(size_t count, uint32_t first = 1) {
  Words values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

struct Textures : TextureRig {
  template <class Make> static void expectRefused(const std::string& cause, Make make) {
    EXPECT_TRUE(contains(saidBy([&] { EXPECT_EQ(make(), nullptr) << cause; }), {cause}));
  }

  void expectRefused(const std::string& cause, MTL::TextureDescriptor* descriptor) {
    expectRefused("newTexture: " + cause, [&] { return device->newTexture(descriptor); });
  }

  MTL::Heap* heapOf(size_t bytes, MTL::HeapType type) {
    auto* descriptor = fresh<MTL::HeapDescriptor>();
    descriptor->setSize(bytes);
    descriptor->setType(type);
    descriptor->setStorageMode(MTL::StorageModeShared);
    return device->newHeap(descriptor)->autorelease();
  }
};

TEST_F(Textures, DescriptorsHaveMetalsDefaults) {
  const auto* plain = fresh<MTL::TextureDescriptor>();
  EXPECT_EQ(plain->textureType(), MTL::TextureType2D);
  EXPECT_EQ(plain->pixelFormat(), color);
  EXPECT_EQ(plain->usage(), MTL::TextureUsageShaderRead);
  EXPECT_EQ(plain->storageMode(), MTL::StorageModeManaged);
  EXPECT_EQ(plain->swizzle().alpha, MTL::TextureSwizzleAlpha);
  EXPECT_EQ(MTL::TextureDescriptor::texture2DDescriptor(color, 640, 480, true)->mipmapLevelCount(), 10U);
  const MTL::Texture* cube = texture(MTL::TextureDescriptor::textureCubeDescriptor(color, 8, true));
  EXPECT_EQ(cube->textureType(), MTL::TextureTypeCube);
  EXPECT_EQ(cube->mipmapLevelCount(), 4U);
  EXPECT_EQ(cube->arrayLength(), 1U);
  EXPECT_EQ(cube->hazardTrackingMode(), MTL::HazardTrackingModeTracked);
  EXPECT_EQ(cube->parentTexture(), nullptr);

  const auto* sampler = fresh<MTL::SamplerDescriptor>();
  EXPECT_TRUE(sampler->normalizedCoordinates());
  EXPECT_EQ(sampler->lodMaxClamp(), FLT_MAX);
  EXPECT_EQ(sampler->maxAnisotropy(), 1U);
}

TEST_F(Textures, EachUncompressedFormatHasItsTexelSize) {
  const auto sizeByNumber = [](size_t format) -> size_t {
    const std::map<size_t, size_t> upTo{{14, 1},  {43, 2},  {94, 4},  {115, 8}, {125, 16}, {250, 2}, {252, 4},
                                        {253, 1}, {255, 4}, {261, 8}, {262, 4}, {553, 8},  {555, 4}};
    return upTo.lower_bound(format)->second;
  };
  size_t formats = 0;
  saidBy([&] {
    for (size_t format = 0; format < 600; ++format)
      if (const size_t bytes = device->heapTextureSizeAndAlign(describe(MTL::PixelFormat(format), size(64, 64))).size) {
        EXPECT_EQ(bytes, 64 * 64 * sizeByNumber(format)) << format;
        ++formats;
      }
  });
  EXPECT_EQ(formats, 62U);
}

TEST_F(Textures, KeepEachLevelOfEachSliceApart) {
  for (const auto& [type, box, length, slices] : {std::tuple{MTL::TextureType2DArray, size(7, 5), 3, 3},
                                                  {MTL::TextureTypeCubeArray, size(4, 4), 2, 12},
                                                  {MTL::TextureType3D, size(5, 2, 6), 1, 1}}) {
    MTL::Texture* image = texture(describe(word, box, type, 3, length));
    const auto texelsOf = [&](size_t level, size_t slice) {
      const MTL::Size sides = sizeOf(image, level);
      return counting(sides.width * sides.height * sides.depth, (slice * 3 + level) * 1000);
    };
    for (int place = 0; place < 3 * slices; ++place) write(image, texelsOf(place % 3, place / 3), place % 3, place / 3);
    for (int place = 0; place < 3 * slices; ++place)
      EXPECT_EQ(read<uint32_t>(image, 1, place % 3, place / 3), texelsOf(place % 3, place / 3)) << type;
  }
}

TEST_F(Textures, RegionsFollowTheProgramsPitches) {
  MTL::Texture* volume = texture(word, size(4, 3, 3), Words(36));
  volume->replaceRegion({1, 1, 1, 2, 2, 2}, 0, 0, counting(16).data(), 12, 32);
  EXPECT_EQ(read<uint32_t>(volume), (Words{0, 0, 0, 0, 0, 0, 0,  0, 0, 0,  0,  0, //
                                           0, 0, 0, 0, 0, 1, 2,  0, 0, 4,  5,  0, //
                                           0, 0, 0, 0, 0, 9, 10, 0, 0, 12, 13, 0}));
  Words got(6, 99);
  volume->getBytes(got.data(), 12, {1, 1, 2, 2, 2, 1}, 0);
  EXPECT_EQ(got, (Words{9, 10, 99, 12, 13, 99}));

  MTL::Texture* line = texture(describe(word, size(4), MTL::TextureType1D));
  line->replaceRegion({1, 2}, 0, counting(2).data(), 0);
  EXPECT_EQ(read<uint32_t>(line), (Words{0, 1, 2, 0}));
}

TEST_F(Textures, LargeRegionsArriveWhole) {
  constexpr size_t width = 1000, height = 700, inner = width - 2;
  const Words texels = counting(width * height);
  MTL::Texture* image = texture(word, size(width, height), texels);
  EXPECT_TRUE(same(read<uint32_t>(image), texels));
  Words want = texels, got = texels;
  image->replaceRegion({1, 0, inner, height}, 0, texels.data(), width * 4);
  for (size_t row = 0; row < height; ++row) std::copy_n(&texels[row * width], inner, &want[row * width + 1]);
  image->getBytes(&got[1], width * 4, {1, 0, inner, height}, 0);
  EXPECT_TRUE(same(got, want));
}

TEST_F(Textures, ViewsShareTheirParentsTexels) {
  MTL::Texture* parent = texture(describe(word, size(4, 4), MTL::TextureTypeCube, 3));
  MTL::Texture* faces = parent->newTextureView(color, MTL::TextureType2DArray, {1, 2}, {2, 3})->autorelease();
  MTL::Texture* last = faces->newTextureView(word, MTL::TextureType2D, {1, 1}, {2, 1})->autorelease();
  EXPECT_EQ(faces->width(), 2U);
  EXPECT_EQ(faces->arrayLength(), 3U);
  EXPECT_EQ(last->parentTexture(), faces);
  EXPECT_EQ(last->rootResource(), parent);
  EXPECT_EQ(last->parentRelativeLevel(), 1U);
  EXPECT_EQ(last->parentRelativeSlice(), 2U);
  write(faces, counting(4), 0, 1);
  write(last, Words{7});
  EXPECT_EQ(read<uint32_t>(parent, 1, 1, 3), counting(4));
  EXPECT_EQ(read<uint32_t>(parent, 1, 2, 4), Words{7});
}

TEST_F(Textures, AViewKeepsItsParentAlive) {
  const size_t before = device->currentAllocatedSize();
  MTL::Texture* parent = device->newTexture(describe(word, size(64, 64)));
  write(parent, counting(4096));
  MTL::Texture* view = parent->newTextureView(color);
  parent->release();
  EXPECT_EQ(device->currentAllocatedSize() - before, 16384U);
  EXPECT_EQ(read<uint32_t>(view), counting(4096));
  view->release();
  EXPECT_EQ(device->currentAllocatedSize(), before);
}

TEST_F(Textures, OverABufferShareItsBytes) {
  MTL::Buffer* bytes = buffer(counting(14));
  MTL::Texture* image = bytes->newTexture(describe(word, size(2, 3)), 16, 16)->autorelease();
  EXPECT_EQ(image->newTextureView(color)->autorelease()->buffer(), bytes);
  EXPECT_EQ(image->bufferOffset(), 16U);
  EXPECT_EQ(image->bufferBytesPerRow(), 16U);
  EXPECT_EQ(read<uint32_t>(image), (Words{5, 6, 9, 10, 13, 14}));
  write(image, Words(6));
  EXPECT_EQ(read<uint32_t>(bytes), (Words{1, 2, 3, 4, 0, 0, 7, 8, 0, 0, 11, 12, 0, 0}));
  const auto* line = MTL::TextureDescriptor::textureBufferDescriptor(word, 4, bytes->resourceOptions(), 0);
  EXPECT_EQ(read<uint32_t>(bytes->newTexture(line, 0, 16)->autorelease()), counting(4));

  const auto over = [&](MTL::Size box, size_t offset, size_t row, size_t levels = 1) {
    return [=] { return bytes->newTexture(describe(word, box, MTL::TextureType2D, levels), offset, row); };
  };
  expectRefused("44 bytes at offset 16 pass the end of the buffer, which has 56", over(size(3, 3), 16, 16));
  expectRefused("bytesPerRow is 4, and the region needs at least 8", over(size(2, 2), 0, 4));
  expectRefused("must put each row at a multiple of a texel's 4 bytes", over(size(2, 2), 2, 16));
  expectRefused("cannot have mipmaps", over(size(2, 2), 0, 16, 2));
  EXPECT_TRUE(
      contains(saidBy([&] { EXPECT_NE(over(size(2, 2), 0, 8)()->autorelease(), nullptr); }), {"multiples of 16"}));
}

TEST_F(Textures, TakeRoomInHeaps) {
  const auto* descriptor = describe(word, size(10, 10));
  const size_t room = device->heapTextureSizeAndAlign(descriptor).size;
  MTL::Heap* automatic = heapOf(2 * room, MTL::HeapTypeAutomatic);
  MTL::Texture *first = automatic->newTexture(descriptor)->autorelease(), *second = automatic->newTexture(descriptor);
  write(first, counting(100));
  write(second, Words(100));
  EXPECT_EQ(read<uint32_t>(first), counting(100));
  EXPECT_EQ(first->newTextureView(color)->autorelease()->heap(), automatic);
  expectRefused("newTexture: the heap has no room", [&] { return automatic->newTexture(descriptor); });
  second->release();
  EXPECT_EQ(automatic->usedSize(), room);

  MTL::Heap* placed = heapOf(2 * room, MTL::HeapTypePlacement);
  write(placed->newTexture(descriptor, room)->autorelease(), counting(100));
  EXPECT_EQ(read<uint32_t>(placed->newBuffer(400, MTL::ResourceStorageModeShared, room)->autorelease()), counting(100));
}

TEST_F(Textures, ThatMetalRefusesAreNull) {
  expectRefused("the descriptor is null", static_cast<MTL::TextureDescriptor*>(nullptr));
  expectRefused("the pixel format 130 is compressed", describe(MTL::PixelFormatBC1_RGBA, size(4, 4)));
  expectRefused("the pixel format 240 is subsampled", describe(MTL::PixelFormatGBGR422, size(4, 4)));
  expectRefused("0 is not a valid pixel format", describe(MTL::PixelFormatInvalid, size(4, 4)));
  expectRefused("multisample textures are unsupported", describe(color, size(4, 4), MTL::TextureType2DMultisample));
  expectRefused("the width is 0, and must be from 1 to 16384 for this 2D texture", describe(color, size(0, 4)));
  expectRefused("the height is 16385", describe(color, size(4, 16385)));
  expectRefused("the depth is 2, and must be 1 for this 2D texture", describe(color, size(4, 4, 2)));
  expectRefused("the array length is 2, and must be 1", describe(color, size(4, 4), MTL::TextureType2D, 1, 2));
  expectRefused("the mipmap level count is 4, and must be from 1 to 3",
                describe(color, size(7, 4), MTL::TextureType2D, 4));
  expectRefused("the faces of a cube must be square", describe(color, size(4, 2), MTL::TextureTypeCube));
  expectRefused("a 3D texture cannot have the format Depth32Float",
                describe(MTL::PixelFormatDepth32Float, size(4, 4, 4), MTL::TextureType3D));
  expectRefused("the texture would have 8589934592 texels",
                describe(color, size(2048, 2048, 2048), MTL::TextureType3D));

  MTL::Texture* array = texture(describe(color, size(4, 4), MTL::TextureType2DArray, 2, 5));
  const auto view = [&](MTL::PixelFormat format, MTL::TextureType type, NS::Range levels, NS::Range slices) {
    return [=] { return array->newTextureView(format, type, levels, slices); };
  };
  expectRefused("a texture of RGBA8Unorm cannot be viewed as R8Unorm",
                view(MTL::PixelFormatR8Unorm, MTL::TextureType2D, {0, 1}, {0, 1}));
  expectRefused("a 2D array texture cannot have a 3D view", view(color, MTL::TextureType3D, {0, 1}, {0, 1}));
  expectRefused("2 levels from 1 pass the texture's 2", view(color, MTL::TextureType2D, {1, 2}, {0, 1}));
  expectRefused("a cube view cannot have 5 slices", view(color, MTL::TextureTypeCube, {0, 1}, {0, 5}));

  auto* sampler = fresh<MTL::SamplerDescriptor>();
  sampler->setTAddressMode(MTL::SamplerAddressMode(6));
  expectRefused("newSamplerState: 6 is not a valid address mode", [&] { return device->newSamplerState(sampler); });
}

TEST_F(Textures, AreLeftAloneByABadRegion) {
  MTL::Texture* image = texture(word, size(2, 2), counting(4));
  const Words zeros(16);
  const auto refusal = [&](MTL::Region region, size_t level, size_t slice, const void* bytes, size_t row) {
    return saidBy([&] { image->replaceRegion(region, level, slice, bytes, row, 0); });
  };
  EXPECT_EQ(refusal({1, 0, 2, 2}, 0, 0, zeros.data(), 8), "Metalloid: replaceRegion: the region of 2 x 2 x 1 at (1, 0, "
                                                          "0) passes the edge of level 0, which is 2 x 2 x 1\n");
  EXPECT_TRUE(contains(refusal({1, 0, SIZE_MAX, 1}, 0, 0, zeros.data(), 8), {"passes the edge"}));
  EXPECT_TRUE(contains(refusal({0, 1}, 1, 0, zeros.data(), 8), {"the level is 1, and the texture's last is 0"}));
  EXPECT_TRUE(contains(refusal({0, 1}, 0, 1, zeros.data(), 8), {"the slice is 1"}));
  EXPECT_TRUE(contains(refusal({0, 0, 2, 2}, 0, 0, zeros.data(), 7), {"bytesPerRow is 7"}));
  EXPECT_TRUE(contains(refusal({0, 1}, 0, 0, nullptr, 8), {"the bytes are null"}));
  EXPECT_EQ(refusal({0, 0, 0, 2}, 0, 0, nullptr, 0), "");
  EXPECT_EQ(read<uint32_t>(image), counting(4));

  auto* hidden = describe(word, size(2, 2));
  hidden->setStorageMode(MTL::StorageModePrivate);
  EXPECT_TRUE(contains(saidBy([&] { read<uint32_t>(texture(hidden)); }), {"getBytes: the texture is private"}));
}

struct TextureBlits : TextureRig {
  using Blit = MTL::BlitCommandEncoder;

  void blit(const std::function<void(Blit*)>& encode) { finish(blits(queue, encode)); }

  std::string refusal(const std::function<void(Blit*)>& encode) {
    return message(Metalloid::encodingError(blits(queue, encode)));
  }
};

TEST_F(TextureBlits, CarryARegionThroughAPrivateTexture) {
  auto* descriptor = describe(word, size(8, 8), MTL::TextureType2DArray, 2, 2);
  descriptor->setStorageMode(MTL::StorageModePrivate);
  MTL::Texture *hidden = texture(descriptor), *image = texture(word, size(3, 3), Words(9));
  MTL::Buffer* result = buffer(Words(7));
  blit([&](Blit* encoder) {
    encoder->copyFromBuffer(buffer(counting(6)), 4, 12, 0, size(2, 2), hidden, 1, 1, {2, 1, 0});
    encoder->copyFromTexture(hidden, 1, 1, {2, 1, 0}, size(2, 2), image, 0, 0, {0, 1, 0});
    encoder->copyFromTexture(hidden, 1, 1, {2, 1, 0}, size(2, 2), result, 4, 16, 0);
    encoder->optimizeContentsForGPUAccess(hidden);
    encoder->synchronizeTexture(image, 0, 0);
  });
  EXPECT_EQ(read<uint32_t>(image), (Words{0, 0, 0, 2, 3, 0, 5, 6, 0}));
  EXPECT_EQ(read<uint32_t>(result), (Words{0, 2, 3, 0, 0, 5, 6}));
}

TEST_F(TextureBlits, CopyABoxWithinAVolume) {
  MTL::Texture* volume = texture(word, size(3, 3, 2), counting(18));
  blit([&](Blit* encoder) {
    encoder->copyFromTexture(volume, 0, 0, {0, 0, 0}, size(1, 2, 2), volume, 0, 0, {2, 1, 0});
  });
  EXPECT_EQ(read<uint32_t>(volume), (Words{1, 2, 3, 4, 5, 1, 7, 8, 4, 10, 11, 12, 13, 14, 10, 16, 17, 13}));
}

TEST_F(TextureBlits, CopyTheLevelsThatBothHave) {
  MTL::Texture* large = texture(describe(word, size(4, 4), MTL::TextureType2DArray, 3, 2));
  MTL::Texture* small = texture(describe(word, size(2, 2), MTL::TextureType2DArray, 2, 3));
  write(large, counting(4), 1, 1);
  write(large, Words{9}, 2, 0);
  blit([&](Blit* encoder) { encoder->copyFromTexture(large, small); });
  EXPECT_EQ(read<uint32_t>(small, 1, 0, 1), counting(4));
  EXPECT_EQ(read<uint32_t>(small, 1, 1, 0), Words{9});
}

TEST_F(TextureBlits, SeparateDepthFromStencil) {
  for (const auto format : {MTL::PixelFormatDepth32Float_Stencil8, MTL::PixelFormatDepth24Unorm_Stencil8}) {
    MTL::Texture* both = texture(describe(format, size(2, 2)));
    MTL::Buffer *depths = buffer(Words(4)), *stencils = buffer(Bytes(4));
    constexpr auto depth = MTL::BlitOptionDepthFromDepthStencil, stencil = MTL::BlitOptionStencilFromDepthStencil;
    blit([&](Blit* encoder) {
      encoder->copyFromBuffer(buffer(Bytes{5, 6, 7, 8}), 0, 2, 0, size(2, 2), both, 0, 0, {0, 0, 0}, stencil);
      encoder->copyFromBuffer(buffer(counting(4, 0xABCDE0)), 0, 8, 0, size(2, 2), both, 0, 0, {0, 0, 0}, depth);
      encoder->copyFromTexture(both, 0, 0, {0, 0, 0}, size(2, 2), depths, 0, 8, 0, depth);
      encoder->copyFromTexture(both, 0, 0, {0, 0, 0}, size(2, 2), stencils, 0, 2, 0, stencil);
    });
    EXPECT_EQ(read<uint32_t>(depths), counting(4, 0xABCDE0));
    EXPECT_EQ(read<uint8_t>(stencils), (Bytes{5, 6, 7, 8}));
    EXPECT_TRUE(contains(refusal([&](Blit* e) { e->copyFromTexture(both, 0, 0, {0, 0, 0}, size(1), depths, 0, 8, 0); }),
                         {"either depth or stencil"}));
  }
}

TEST_F(TextureBlits, RefuseMisuse) {
  MTL::Texture *image = texture(describe(word, size(4, 4))),
               *narrow = texture(describe(MTL::PixelFormatR8Uint, size(4, 4)));
  const MTL::Origin corner{0, 0, 0};
  EXPECT_EQ(refusal([&](Blit* e) { e->copyFromBuffer(buffer(Words(16)), 4, 16, 0, size(4, 4), image, 0, 0, corner); }),
            "copyFromBuffer: 64 bytes at offset 4 pass the end of the source buffer, which has 64");
  EXPECT_EQ(refusal([&](Blit* e) { e->copyFromTexture(image, 0, 0, corner, size(2, 2), image, 0, 0, {1, 1, 0}); }),
            "copyFromTexture: the source and the destination overlap");
  EXPECT_EQ(refusal([&](Blit* e) { e->copyFromTexture(image, narrow); }),
            "copyFromTexture: texels of R32Uint cannot be copied to a texture of R8Uint");
  EXPECT_EQ(refusal([&](Blit* e) { e->copyFromTexture(image, texture(describe(word, size(3, 3)))); }),
            "copyFromTexture: neither texture has a level of the other's size");
  EXPECT_EQ(refusal([&](Blit* e) { e->copyFromTexture(nullptr, image); }),
            "copyFromTexture: the source texture is null");
  EXPECT_TRUE(contains(refusal([&](Blit* e) { e->generateMipmaps(image); }), {"generateMipmaps: ", "R32Uint"}));
}

} // namespace
} // namespace metalloid::test
