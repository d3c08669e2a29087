// The names of what Metalloid leaves out, declared so that a use gets an error that says so.
#pragma once

#define __METAL_UNSUPPORTED(what) __attribute__((__unavailable__(what " are unsupported by Metalloid")))
#define __METAL_TEXTURE(name)                                                                                          \
  template <class T, access = access::sample, memory_coherence = memory_coherence_threadgroup>                         \
  struct __METAL_UNSUPPORTED("textures") name {};

namespace metal {

enum class access { sample, read, write, read_write };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };

__METAL_TEXTURE(texture1d)
__METAL_TEXTURE(texture1d_array)
__METAL_TEXTURE(texture2d)
__METAL_TEXTURE(texture2d_array)
__METAL_TEXTURE(texture2d_ms)
__METAL_TEXTURE(texture2d_ms_array)
__METAL_TEXTURE(texture3d)
__METAL_TEXTURE(texturecube)
__METAL_TEXTURE(texturecube_array)
__METAL_TEXTURE(texture_buffer)
__METAL_TEXTURE(depth2d)
__METAL_TEXTURE(depth2d_array)
__METAL_TEXTURE(depth2d_ms)
__METAL_TEXTURE(depth2d_ms_array)
__METAL_TEXTURE(depthcube)
__METAL_TEXTURE(depthcube_array)

struct __METAL_UNSUPPORTED("textures and samplers") sampler {};
template <class...> struct __METAL_UNSUPPORTED("imageblocks") imageblock {};
template <class...> struct __METAL_UNSUPPORTED("function tables") visible_function_table {};
struct __METAL_UNSUPPORTED("indirect command buffers") command_buffer {};
struct __METAL_UNSUPPORTED("indirect command buffers") compute_command {};

template <class...> struct __METAL_UNSUPPORTED("Metal 4 tensors") tensor {};
template <class...> struct __METAL_UNSUPPORTED("Metal 4 tensors") cooperative_tensor {};
template <class Index, size_t...> struct __METAL_UNSUPPORTED("Metal 4 tensors") extents {};
template <class Index, size_t> struct __METAL_UNSUPPORTED("Metal 4 tensors") dextents {};

#define __METAL_RAY_TRACING __METAL_UNSUPPORTED("ray tracing features")
namespace raytracing {
struct __METAL_RAY_TRACING ray {};
struct __METAL_RAY_TRACING instancing {};
struct __METAL_RAY_TRACING triangle_data {};
struct __METAL_RAY_TRACING primitive_acceleration_structure {};
struct __METAL_RAY_TRACING instance_acceleration_structure {};
template <class...> struct __METAL_RAY_TRACING acceleration_structure {};
template <class...> struct __METAL_RAY_TRACING intersector {};
template <class...> struct __METAL_RAY_TRACING intersection_query {};
template <class...> struct __METAL_RAY_TRACING intersection_result {};
template <class...> struct __METAL_RAY_TRACING intersection_function_table {};
} // namespace raytracing

} // namespace metal

#undef __METAL_RAY_TRACING
#undef __METAL_TEXTURE
#undef __METAL_UNSUPPORTED
