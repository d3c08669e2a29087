// Compiled for AVX.
#include "../check.h"

typedef double Wide __attribute__((vector_size(32)));

@interface Summer : NSObject
@end

@implementation Summer
+ (void)initialize {
  __builtin_ia32_vzeroupper();
}
+ (double)sum:(Wide)vector {
  return vector[0] + vector[1] + vector[2] + vector[3];
}
@end

__attribute__((noinline)) static void sendAWideVector(void) { CHECK([Summer sum:(Wide){1, 20, 300, 4000}] == 4321); }

TEST(AWideVectorSurvivesTheFirstMessage) {
  if (__builtin_cpu_supports("avx")) sendAWideVector();
}
