// The .air and .metallib formats.
#include "folder_rig.hpp"
#include "texture_rig.hpp"

#include <cstring>
#include <llvm/Support/xxhash.h>

namespace metalloid::test {
namespace {

// These were built once, by the first release of their format version, and are never built again.
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr unsigned char airBytes[] = {
#embed "kept/version1.air"
};
constexpr unsigned char libraryBytes[] = {
#embed "kept/version1.metallib"
};
constexpr unsigned char secondAirBytes[] = {
#embed "kept/version2.air"
};
constexpr unsigned char secondLibraryBytes[] = {
#embed "kept/version2.metallib"
};
constexpr unsigned char lockstepAirBytes[] = {
#embed "kept/lockstep2.air"
};
constexpr unsigned char thirdAirBytes[] = {
#embed "kept/version3.air"
};
constexpr unsigned char thirdLibraryBytes[] = {
#embed "kept/version3.metallib"
};
constexpr unsigned char fourthAirBytes[] = {
#embed "kept/version4.air"
};
constexpr unsigned char fourthLibraryBytes[] = {
#embed "kept/version4.metallib"
};
constexpr unsigned char fifthAirBytes[] = {
#embed "kept/version5.air"
};
constexpr unsigned char fifthLibraryBytes[] = {
#embed "kept/version5.metallib"
};
constexpr unsigned char imagesAirBytes[] = {
#embed "kept/images5.air"
};
constexpr unsigned char imagesLibraryBytes[] = {
#embed "kept/images5.metallib"
};
constexpr unsigned char charAirBytes[] = {
#embed "kept/bytes.air"
};
const std::string keptAir(std::begin(airBytes), std::end(airBytes));
const std::string keptLibrary(std::begin(libraryBytes), std::end(libraryBytes));
const std::string secondAir(std::begin(secondAirBytes), std::end(secondAirBytes));
const std::string secondLibrary(std::begin(secondLibraryBytes), std::end(secondLibraryBytes));
const std::string thirdAir(std::begin(thirdAirBytes), std::end(thirdAirBytes));
const std::string thirdLibrary(std::begin(thirdLibraryBytes), std::end(thirdLibraryBytes));
const std::string fourthAir(std::begin(fourthAirBytes), std::end(fourthAirBytes));
const std::string fourthLibrary(std::begin(fourthLibraryBytes), std::end(fourthLibraryBytes));
const std::string fifthAir(std::begin(fifthAirBytes), std::end(fifthAirBytes));
const std::string fifthLibrary(std::begin(fifthLibraryBytes), std::end(fifthLibraryBytes));

constexpr size_t versionAt = 8, checksumAt = 24, bodyAt = 40;

class Formats : public FolderRig {
protected:
  // Why the bytes do not open; empty if they do.
  std::string refusalOf(const std::string& bytes) {
    save("tried.metallib", bytes);
    NS::Error* error = nullptr;
    const bool opens = open("tried.metallib", &error) != nullptr;
    EXPECT_EQ(opens, error == nullptr);
    return message(error);
  }
};

TEST_F(Formats, FilesOfEveryVersionStillRunAndLink) {
  for (const auto& [air, library] :
       {std::pair(keptAir, keptLibrary), std::pair(secondAir, secondLibrary), std::pair(thirdAir, thirdLibrary),
        std::pair(fourthAir, fourthLibrary), std::pair(fifthAir, fifthLibrary)}) {
    save("kept.air", air);
    save("kept.metallib", library);
    EXPECT_TRUE(same(apply(open("kept.metallib"), "alone"), {30, 16, 41}));
    EXPECT_TRUE(same(apply(open("kept.metallib"), "linked"), {11, 12, 15}));
    save("new.metal", "float shifted(float x) { return -x; }");
    outputOf("metal kept.air new.metal");
    EXPECT_TRUE(same(apply(open("default.metallib"), "linked"), {-1, -2, -5}));
  }
}

TEST_F(Formats, FilesOfTheFifthVersionKeepTheirTexturesAndSamplers) {
  save("kept.air", {std::begin(imagesAirBytes), std::end(imagesAirBytes)});
  save("kept.metallib", {std::begin(imagesLibraryBytes), std::end(imagesLibraryBytes)});
  outputOf("metal kept.air");
  const auto row = [&](MTL::PixelFormat format) {
    return device->newTexture(TextureRig::describe(format, size(3)))->autorelease();
  };
  MTL::Texture* in = row(MTL::PixelFormatR32Float);
  write<float>(in, {3, 5, 9});
  for (const char* name : {"kept.metallib", "default.metallib"}) {
    MTL::Buffer* x = output<float>(3);
    run(pipeline(open(name), "images"), {x}, size(3), size(3), [&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setTexture(in, 0);
      encoder->setTexture(row(MTL::PixelFormatR32Uint), 1);
    });
    EXPECT_TRUE(same(read<float>(x), {15, 17, 20}));
  }
}

TEST_F(Formats, OldCodeKeepsItsLoopsAndPassesBoolsToNewCode) {
  save("kept.air", {std::begin(lockstepAirBytes), std::end(lockstepAirBytes)});
  save("new.metal", "bool relayed(bool value) { return value; }");
  outputOf("metal kept.air new.metal");
  EXPECT_TRUE(same(apply(open("default.metallib"), "leave"), {10, 20, 50}));
  EXPECT_TRUE(same(apply(open("default.metallib"), "truth"), {101, 102, 105}));
}

TEST_F(Formats, FilesInWhichInt8WasCharLinkBothWays) {
  save("kept.air", {std::begin(charAirBytes), std::end(charAirBytes)});
  save("new.metal", R"(
    float sum(int8_t first, const thread char* rest, const thread int8_t* end) {
      return first + rest[0] + end[-1];
    }
    float lowest(metal::vec<int8_t, 2>);
    kernel void low(device float* x, uint i [[thread_position_in_grid]]) { x[i] = lowest({int8_t(x[i]), 3}); })");
  EXPECT_EQ(outputOf("metal kept.air new.metal 2>&1"), "");
  EXPECT_TRUE(same(apply(open("default.metallib"), "sums"), {11, 12, 15}));
  EXPECT_TRUE(same(apply(open("default.metallib"), "low"), {1, 2, 3}));
  save("other.metal", "float sum(uchar, const thread char*, const thread char*) { return 0; }");
  EXPECT_TRUE(contains(errorsOf("metal kept.air other.metal"), {"undefined symbol 'sum(char, "}));
}

TEST_F(Formats, FilesOfTheSecondVersionStillDescribeStructures) {
  save("kept.metallib", secondLibrary);
  auto* binding = pipeline(open("kept.metallib"), "indirect")->reflection()->bindings()->object<MTL::BufferBinding>(0);
  MTL::StructMember* member = binding->bufferStructType()->memberByName(string("x"));
  EXPECT_EQ(member->offset(), 8U);
  EXPECT_EQ(member->argumentIndex(), 7U);
  EXPECT_EQ(member->pointerType()->elementType(), MTL::DataTypeFloat);
  EXPECT_EQ(binding->bufferStructType()->memberByName(string("gains"))->arrayType()->arrayLength(), 2U);
}

TEST_F(Formats, WhatDoesNotOpenSaysWhy) {
  EXPECT_TRUE(contains(refusalOf(""), {"empty"}));
  EXPECT_TRUE(contains(refusalOf("kernel void k() {}"), {"not a Metalloid library"}));
  for (const char* start : {"MTLB", "\xDE\xC0\x17\x0B", "\xCA\xFE\xBA\xBE"})
    EXPECT_TRUE(contains(refusalOf(start + std::string(100, '\0')), {"Apple's compiler"}));
  for (size_t length : {size_t(3), bodyAt - 1, bodyAt, keptLibrary.size() - 1})
    EXPECT_TRUE(contains(refusalOf(keptLibrary.substr(0, length)), {"truncated"}));
  std::string newer = keptLibrary;
  newer[versionAt] = 99;
  EXPECT_TRUE(contains(refusalOf(newer), {"version 99", "newer"}));
  EXPECT_TRUE(contains(refusalOf(keptLibrary + "x"), {"damaged"}));
}

TEST_F(Formats, AnyChangedBitOfTheBodyIsNoticed) {
  for (size_t bit : randomValues<size_t>(200, 8 * checksumAt, 8 * keptLibrary.size() - 1)) {
    std::string bytes = keptLibrary;
    bytes[bit / 8] = char(bytes[bit / 8] ^ 1 << bit % 8);
    EXPECT_TRUE(contains(refusalOf(bytes), {"checksum"})) << bit;
  }
}

TEST_F(Formats, DamagedRecordsWithAFittingChecksumAreRefusedOrHarmless) {
  const size_t codeAt = keptAir.find("BC\xC0\xDE");
  int refused = 0;
  for (unsigned round = 0; round < 1000; ++round) {
    std::mt19937 random(round);
    std::string bytes = keptAir;
    bytes[bodyAt + random() % (codeAt - bodyAt)] = char(random() % 2 ? random() : random() % 4);
    const auto sum = llvm::xxh3_128bits({reinterpret_cast<const uint8_t*>(&bytes[bodyAt]), bytes.size() - bodyAt});
    std::memcpy(&bytes[checksumAt], &sum, sizeof sum);
    const std::string refusal = refusalOf(bytes);
    refused += !refusal.empty();
    EXPECT_TRUE(refusal.empty() || contains(refusal, {"damaged: a record"})) << refusal;
  }
  EXPECT_GT(refused, 100);
}

} // namespace
} // namespace metalloid::test
