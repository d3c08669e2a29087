#pragma once

#ifdef __cplusplus
#include <cstdlib>
#else
#include <stdlib.h>
#endif

// How long a test waits before it takes something for hung, given what is ample on a real processor.
static inline unsigned patientSeconds(unsigned ample) { return getenv("METALLOID_EMULATED") ? 30 * ample : ample; }
