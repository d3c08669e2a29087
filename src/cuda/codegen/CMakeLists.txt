add_library(metalloid_cuda_codegen STATIC
  alternative.cpp banks.cpp coarsen.cpp conflicts.cpp constant_offsets.cpp constant_space.cpp defer_atomics.cpp driver_bugs.cpp entry.cpp finish.cpp
  folding.cpp forward_stores.cpp grids.cpp guard.cpp join_stores.cpp large_frames.cpp lower_ops.cpp order_lanes.cpp
  overlap.cpp ptx.cpp regions.cpp small_integers.cpp subnormals.cpp
  texture_units.cpp unroll_requests.cpp wide_accesses.cpp
  loads/cover.cpp loads/join.cpp loads/pipeline.cpp loads/prefetch.cpp loads/spread_banks.cpp loads/streams.cpp
  matrix/factor.cpp matrix/fragments.cpp matrix/products.cpp matrix/reload.cpp matrix/shuffles.cpp matrix/staging.cpp
  matrix/swizzle.cpp matrix/tensor_cores.cpp matrix/tile.cpp)
target_include_directories(metalloid_cuda_codegen PRIVATE ${PROJECT_BINARY_DIR}/views/cuda)
target_link_libraries(metalloid_cuda_codegen PUBLIC metalloid_engine)
metalloid_transforms_ir(metalloid_cuda_codegen)
target_link_libraries(metalloid_cuda PRIVATE metalloid_cuda_codegen)
