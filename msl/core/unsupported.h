// The types of what Metalloid leaves out: enough for signatures and structures to parse.
// The compiler skips the body of a function whose signature has one (src/frontend/unsupported.hpp).
#pragma once

#include <core/types.h>

// Each has the size of a resource in an argument buffer.
#define __METAL_OPAQUE(feature, name, ...)                                                                             \
  struct __attribute__((__annotate__("unsupported: " feature))) name : __resource {                                    \
    using __resource::__resource;                                                                                      \
    __VA_ARGS__                                                                                                        \
  };
#define __METAL_MULTISAMPLE(name)                                                                                      \
  template <class T, access = access::sample, memory_coherence = memory_coherence_threadgroup>                         \
  __METAL_OPAQUE("multisample textures", name)
// These count as unsupported only in a source whose code on textures does not compile.
#define __METAL_TEXTURE_CODE __attribute__((__annotate__("unsupported: textures")))

extern "C" void __metalloid_refuse(constant char* reason);

namespace metal {

struct __resource {
  template <class... Settings> constexpr __resource(Settings...) {}
  ulong __id = 0;
};

// clang-format off
enum class access { sample, read, write, read_write };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };

__METAL_MULTISAMPLE(texture2d_ms)
__METAL_MULTISAMPLE(texture2d_ms_array)
__METAL_MULTISAMPLE(depth2d_ms)
__METAL_MULTISAMPLE(depth2d_ms_array)

template <class...> __METAL_OPAQUE("imageblocks", imageblock)
struct imageblock_layout_explicit;
struct imageblock_layout_implicit;

__METAL_OPAQUE("indirect command buffers", command_buffer)
__METAL_OPAQUE("indirect command buffers", compute_command)
__METAL_OPAQUE("indirect command buffers", compute_pipeline_state)
__METAL_OPAQUE("indirect command buffers", render_command)
__METAL_OPAQUE("indirect command buffers", render_pipeline_state)

template <class> __METAL_OPAQUE("tessellation functions", patch_control_point)

enum class topology { point, line, triangle };
template <class, class, int, int, topology> __METAL_OPAQUE("mesh functions", mesh)
__METAL_OPAQUE("object functions", mesh_grid_properties)

#define __METAL_RAY_TRACING(...) __METAL_OPAQUE("ray tracing features", __VA_ARGS__)
namespace raytracing {
struct instancing;
struct triangle_data;
struct curve_data;
struct world_space_data;
struct primitive_motion;
struct instance_motion;
struct extended_limits;
template <uint> struct max_levels;
enum class intersection_type { none, triangle, bounding_box, curve };
enum class geometry_type { none, triangle, bounding_box, curve = 4, all = 7 };
enum class winding { clockwise, counterclockwise };
enum class triangle_cull_mode { none, front, back };
enum class geometry_cull_mode { none, triangle, bounding_box, curve = 4 };
enum class opacity_cull_mode { none, opaque, non_opaque };
enum class forced_opacity { none, opaque, non_opaque };
enum class curve_basis { bspline, catmull_rom, linear, bezier, all };
enum class curve_type { round, flat, all };
__METAL_RAY_TRACING(ray)
__METAL_RAY_TRACING(intersection_params)
__METAL_RAY_TRACING(primitive_acceleration_structure)
__METAL_RAY_TRACING(instance_acceleration_structure)
template <class...> __METAL_RAY_TRACING(acceleration_structure)
template <class...> __METAL_RAY_TRACING(intersection_result)
template <class... Tags> __METAL_RAY_TRACING(intersector, using result_type = intersection_result<Tags...>;)
template <class...> __METAL_RAY_TRACING(intersection_query)
template <class...> __METAL_RAY_TRACING(intersection_function_table)
} // namespace raytracing
// clang-format on

// A helper of fragment functions may call these, though its signature shows nothing of graphics.
METAL_FUNC void discard_fragment() {
  __metalloid_refuse("the kernel calls discard_fragment, dfdx, dfdy, fwidth or a query of its samples or helper "
                     "threads, which only a fragment function may");
}
template <class T> METAL_FUNC T dfdx(T x) { return discard_fragment(), x; }
template <class T> METAL_FUNC T dfdy(T x) { return dfdx(x); }
template <class T> METAL_FUNC T fwidth(T x) { return dfdx(x); }
METAL_FUNC bool simd_is_helper_thread() { return dfdx(false); }
METAL_FUNC bool quad_is_helper_thread() { return dfdx(false); }
METAL_FUNC uint get_num_samples() { return dfdx(1u); }
METAL_FUNC float2 get_sample_position(uint) { return dfdx(float2(0)); }

// These are plain data, which a kernel on buffers can fill for a later pass.
struct MTLQuadTessellationFactorsHalf {
  half edgeTessellationFactor[4], insideTessellationFactor[2];
};
struct MTLTriangleTessellationFactorsHalf {
  half edgeTessellationFactor[3], insideTessellationFactor;
};

} // namespace metal

#undef __METAL_RAY_TRACING
#undef __METAL_MULTISAMPLE
#undef __METAL_OPAQUE
