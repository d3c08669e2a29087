#define SIMD_MAKE(lanes, parameters, ...)                                                                              \
  SIMD_FUNCTION SIMD_OF(lanes) SIMD_JOIN(simd_make_, SIMD_NAME, lanes) parameters {                                    \
    return (SIMD_OF(lanes)){__VA_ARGS__};                                                                              \
  }

SIMD_MAKE(2, (SIMD_SCALAR x), x)
SIMD_MAKE(2, (SIMD_SCALAR x, SIMD_SCALAR y), x, y)
SIMD_MAKE(2, (SIMD_OF(2) v), v.x, v.y)
SIMD_MAKE(2, (SIMD_OF(3) v), v.x, v.y)
SIMD_MAKE(2, (SIMD_OF(4) v), v.x, v.y)

SIMD_MAKE(3, (SIMD_SCALAR x), x)
SIMD_MAKE(3, (SIMD_SCALAR x, SIMD_SCALAR y, SIMD_SCALAR z), x, y, z)
SIMD_MAKE(3, (SIMD_SCALAR x, SIMD_OF(2) v), x, v.x, v.y)
SIMD_MAKE(3, (SIMD_OF(2) v, SIMD_SCALAR z), v.x, v.y, z)
SIMD_MAKE(3, (SIMD_OF(2) v), v.x, v.y)
SIMD_MAKE(3, (SIMD_OF(3) v), v.x, v.y, v.z)
SIMD_MAKE(3, (SIMD_OF(4) v), v.x, v.y, v.z)

SIMD_MAKE(4, (SIMD_SCALAR x), x)
SIMD_MAKE(4, (SIMD_SCALAR x, SIMD_SCALAR y, SIMD_SCALAR z, SIMD_SCALAR w), x, y, z, w)
SIMD_MAKE(4, (SIMD_SCALAR x, SIMD_SCALAR y, SIMD_OF(2) v), x, y, v.x, v.y)
SIMD_MAKE(4, (SIMD_SCALAR x, SIMD_OF(2) v, SIMD_SCALAR w), x, v.x, v.y, w)
SIMD_MAKE(4, (SIMD_OF(2) v, SIMD_SCALAR z, SIMD_SCALAR w), v.x, v.y, z, w)
SIMD_MAKE(4, (SIMD_SCALAR x, SIMD_OF(3) v), x, v.x, v.y, v.z)
SIMD_MAKE(4, (SIMD_OF(2) u, SIMD_OF(2) v), u.x, u.y, v.x, v.y)
SIMD_MAKE(4, (SIMD_OF(3) v, SIMD_SCALAR w), v.x, v.y, v.z, w)
SIMD_MAKE(4, (SIMD_OF(2) v), v.x, v.y)
SIMD_MAKE(4, (SIMD_OF(3) v), v.x, v.y, v.z)
SIMD_MAKE(4, (SIMD_OF(4) v), v.x, v.y, v.z, v.w)

SIMD_MAKE(8, (SIMD_OF(4) u, SIMD_OF(4) v), u.x, u.y, u.z, u.w, v.x, v.y, v.z, v.w)
SIMD_MAKE(16, (SIMD_OF(8) u, SIMD_OF(8) v), u[0], u[1], u[2], u[3], u[4], u[5], u[6], u[7], v[0], v[1], v[2], v[3],
          v[4], v[5], v[6], v[7])

// The older constructors take their type from their arguments.
#define SIMD_MAKE_OLDER(lanes, parameters, ...)                                                                        \
  SIMD_FUNCTION SIMD_OF(lanes) vector##lanes parameters { return SIMD_JOIN(simd_make_, SIMD_NAME, lanes)(__VA_ARGS__); }
SIMD_MAKE_OLDER(2, (SIMD_SCALAR x, SIMD_SCALAR y), x, y)
SIMD_MAKE_OLDER(3, (SIMD_SCALAR x, SIMD_SCALAR y, SIMD_SCALAR z), x, y, z)
SIMD_MAKE_OLDER(3, (SIMD_OF(2) v, SIMD_SCALAR z), v, z)
SIMD_MAKE_OLDER(4, (SIMD_SCALAR x, SIMD_SCALAR y, SIMD_SCALAR z, SIMD_SCALAR w), x, y, z, w)
SIMD_MAKE_OLDER(4, (SIMD_OF(2) u, SIMD_OF(2) v), u, v)
SIMD_MAKE_OLDER(4, (SIMD_OF(3) v, SIMD_SCALAR w), v, w)

#undef SIMD_MAKE_OLDER
#undef SIMD_MAKE
