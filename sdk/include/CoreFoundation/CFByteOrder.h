// Every host that Metalloid runs on is little-endian.
#pragma once

#include <CoreFoundation/CFBase.h>

#define METALLOID_BYTE_SWAPS(bits)                                                                                     \
  CF_INLINE uint##bits##_t CFSwapInt##bits(uint##bits##_t value) { return __builtin_bswap##bits(value); }              \
  CF_INLINE uint##bits##_t CFSwapInt##bits##BigToHost(uint##bits##_t value) { return CFSwapInt##bits(value); }         \
  CF_INLINE uint##bits##_t CFSwapInt##bits##HostToBig(uint##bits##_t value) { return CFSwapInt##bits(value); }         \
  CF_INLINE uint##bits##_t CFSwapInt##bits##LittleToHost(uint##bits##_t value) { return value; }                       \
  CF_INLINE uint##bits##_t CFSwapInt##bits##HostToLittle(uint##bits##_t value) { return value; }

METALLOID_BYTE_SWAPS(16)
METALLOID_BYTE_SWAPS(32)
METALLOID_BYTE_SWAPS(64)
#undef METALLOID_BYTE_SWAPS
