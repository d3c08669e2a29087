// The names by which a program asks what a device can do.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

enum GPUFamily : NS::Integer {
  GPUFamilyApple1 = 1001,
  GPUFamilyApple2 = 1002,
  GPUFamilyApple3 = 1003,
  GPUFamilyApple4 = 1004,
  GPUFamilyApple5 = 1005,
  GPUFamilyApple6 = 1006,
  GPUFamilyApple7 = 1007,
  GPUFamilyApple8 = 1008,
  GPUFamilyApple9 = 1009,
  GPUFamilyApple10 = 1010,
  GPUFamilyMac1 = 2001,
  GPUFamilyMac2 = 2002,
  GPUFamilyCommon1 = 3001,
  GPUFamilyCommon2 = 3002,
  GPUFamilyCommon3 = 3003,
  GPUFamilyMacCatalyst1 = 4001,
  GPUFamilyMacCatalyst2 = 4002,
  GPUFamilyMetal3 = 5001,
  GPUFamilyMetal4 = 5002,
};

// The older form of a family.
enum FeatureSet : NS::UInteger {
  FeatureSet_iOS_GPUFamily1_v1 = 0,
  FeatureSet_iOS_GPUFamily1_v2 = 2,
  FeatureSet_iOS_GPUFamily1_v3 = 5,
  FeatureSet_iOS_GPUFamily1_v4 = 8,
  FeatureSet_iOS_GPUFamily1_v5 = 12,
  FeatureSet_iOS_GPUFamily2_v1 = 1,
  FeatureSet_iOS_GPUFamily2_v2 = 3,
  FeatureSet_iOS_GPUFamily2_v3 = 6,
  FeatureSet_iOS_GPUFamily2_v4 = 9,
  FeatureSet_iOS_GPUFamily2_v5 = 13,
  FeatureSet_iOS_GPUFamily3_v1 = 4,
  FeatureSet_iOS_GPUFamily3_v2 = 7,
  FeatureSet_iOS_GPUFamily3_v3 = 10,
  FeatureSet_iOS_GPUFamily3_v4 = 14,
  FeatureSet_iOS_GPUFamily4_v1 = 11,
  FeatureSet_iOS_GPUFamily4_v2 = 15,
  FeatureSet_iOS_GPUFamily5_v1 = 16,
  FeatureSet_macOS_GPUFamily1_v1 = 10000,
  FeatureSet_macOS_GPUFamily1_v2 = 10001,
  FeatureSet_macOS_GPUFamily1_v3 = 10003,
  FeatureSet_macOS_GPUFamily1_v4 = 10004,
  FeatureSet_macOS_GPUFamily2_v1 = 10005,
  FeatureSet_macOS_ReadWriteTextureTier2 = 10002,
  FeatureSet_OSX_GPUFamily1_v1 = 10000,
  FeatureSet_OSX_GPUFamily1_v2 = 10001,
  FeatureSet_OSX_ReadWriteTextureTier2 = 10002,
  FeatureSet_tvOS_GPUFamily1_v1 = 30000,
  FeatureSet_tvOS_GPUFamily1_v2 = 30001,
  FeatureSet_tvOS_GPUFamily1_v3 = 30002,
  FeatureSet_tvOS_GPUFamily1_v4 = 30004,
  FeatureSet_tvOS_GPUFamily2_v1 = 30003,
  FeatureSet_tvOS_GPUFamily2_v2 = 30005,
};

enum ArgumentBuffersTier : NS::UInteger { ArgumentBuffersTier1 = 0, ArgumentBuffersTier2 = 1 };

enum ReadWriteTextureTier : NS::UInteger {
  ReadWriteTextureTierNone = 0,
  ReadWriteTextureTier1 = 1,
  ReadWriteTextureTier2 = 2,
};

} // namespace MTL
