#include_next <string.h>

// A portable program may bring its own, so only Objective-C gets these.
#if defined(__OBJC__) && !defined(METALLOID_BSD_STRINGS)
#define METALLOID_BSD_STRINGS

#if !__GLIBC_PREREQ(2, 38)
static __inline__ size_t strlcpy(char* to, const char* from, size_t room) {
  const size_t length = strlen(from);
  if (room == 0) return length;
  const size_t kept = length < room ? length : room - 1;
  memcpy(to, from, kept);
  to[kept] = 0;
  return length;
}

static __inline__ size_t strlcat(char* to, const char* from, size_t room) {
  const char* end = (const char*)memchr(to, 0, room);
  const size_t used = end ? (size_t)(end - to) : room;
  return used + strlcpy(to + used, from, room - used);
}
#endif

static __inline__ void __metalloid_repeat(void* to, const void* pattern, size_t period, size_t count) {
  for (size_t at = 0; at < count; ++at) ((char*)to)[at] = ((const char*)pattern)[at % period];
}
#define memset_pattern4(to, pattern, count) __metalloid_repeat(to, pattern, 4, count)
#define memset_pattern8(to, pattern, count) __metalloid_repeat(to, pattern, 8, count)
#define memset_pattern16(to, pattern, count) __metalloid_repeat(to, pattern, 16, count)
#endif
