// For tests in C, which GoogleTest does not serve. A program returns `failures`.
#pragma once

#include <stdio.h>

static int failures;

#define EXPECT(...)                                                                                                    \
  ((__VA_ARGS__) ? (void)0 : (void)(failures = 1, printf("%s:%d: not %s\n", __FILE__, __LINE__, #__VA_ARGS__)))
