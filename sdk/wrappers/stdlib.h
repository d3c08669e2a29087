#include_next <stdlib.h>

#if defined(__OBJC__) && !defined(getprogname)
__BEGIN_DECLS
extern char* program_invocation_short_name;
__END_DECLS
#define getprogname() ((const char*)program_invocation_short_name)
#endif

// A portable program may bring its own, so only Objective-C gets those that an older glibc lacks.
#if defined(__OBJC__) && !__GLIBC_PREREQ(2, 36) && !defined(METALLOID_ARC4RANDOM)
#define METALLOID_ARC4RANDOM
#include <sys/random.h>

static __inline__ void arc4random_buf(void* bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    const ssize_t length = getrandom((char*)bytes + done, count - done, 0);
    if (length > 0) done += length;
  }
}

static __inline__ __uint32_t arc4random(void) {
  __uint32_t value;
  arc4random_buf(&value, sizeof value);
  return value;
}

// Values in the last, partial run of `bound` would favour the small results.
static __inline__ __uint32_t arc4random_uniform(__uint32_t bound) {
  if (bound < 2) return 0;
  __uint32_t value = arc4random();
  while (value - value % bound > -bound) value = arc4random();
  return value % bound;
}
#endif
