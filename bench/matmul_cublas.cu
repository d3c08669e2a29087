#include "cuda.hpp"
#include "matmul.hpp"

#include <cublas_v2.h>
#include <dlfcn.h>

#include <array>
#include <vector>

namespace metalloid::bench {
namespace {

// cuBLAS is large, so it is opened only if one of these jobs runs.
void* symbol(const char* name) {
  static const std::string file = "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
  static void* library = dlopen(file.c_str(), RTLD_NOW);
  if (!library) throw std::runtime_error(file + " is not on the library path");
  return dlsym(library, name);
}

#define CUBLAS(name)                                                                                                   \
  [] {                                                                                                                 \
    static const auto function = reinterpret_cast<decltype(&name)>(symbol(#name));                                     \
    return function;                                                                                                   \
  }()

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + CUBLAS(cublasGetStatusString)(status));
}

cuda::Memory upload(std::span<const std::byte> bytes) {
  cuda::Memory memory = cuda::allocate(bytes.size());
  cuda::require(cudaMemcpy(memory.get(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  return memory;
}

// cuBLAS is column-major, so the operands change places.
cublasStatus_t gemm(cublasHandle_t handle, const ProductJob& job, const void* left, const void* right, void* result) {
  const float one = 1, zero = 0;
  const double wideOne = 1, wideZero = 0;
  if (job.type == "float")
    return CUBLAS(cublasSgemm_v2)(handle, CUBLAS_OP_N, CUBLAS_OP_N, job.columns, job.rows, job.inner, &one,
                                  static_cast<const float*>(right), job.columns, static_cast<const float*>(left),
                                  job.inner, &zero, static_cast<float*>(result), job.columns);
  if (job.type == "double")
    return CUBLAS(cublasDgemm_v2)(handle, CUBLAS_OP_N, CUBLAS_OP_N, job.columns, job.rows, job.inner, &wideOne,
                                  static_cast<const double*>(right), job.columns, static_cast<const double*>(left),
                                  job.inner, &wideZero, static_cast<double*>(result), job.columns);
  const cudaDataType type = job.type == "half" ? CUDA_R_16F : CUDA_R_16BF;
  using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void*,
                                const void*, cudaDataType, int, const void*, cudaDataType, int, const void*, void*,
                                cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);
  static const auto gemmEx = reinterpret_cast<GemmEx*>(symbol("cublasGemmEx"));
  return gemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, job.columns, job.rows, job.inner, &one, right, type, job.columns,
                left, type, job.inner, &zero, result, type, job.columns, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

} // namespace

std::optional<Multiplier> cublasMultiplier(int ordinal, const ProductJob& job) {
  cuda::require(cudaSetDevice(ordinal));
  cublasHandle_t made = nullptr;
  require(CUBLAS(cublasCreate_v2)(&made));
  const std::shared_ptr<cublasContext> handle(made, CUBLAS(cublasDestroy_v2));
  const auto copies = std::make_shared<std::vector<std::array<cuda::Memory, 3>>>();
  while (copies->size() < job.copies)
    copies->push_back({upload(job.left), upload(job.right), cuda::allocate(job.resultBytes)});
  const auto run = [=, turn = 0U]() mutable {
    return cuda::deviceSeconds([&] {
      for (unsigned repeat = 0; repeat < job.repeats; ++repeat) {
        const auto& [left, right, result] = (*copies)[turn++ % job.copies];
        require(gemm(handle.get(), job, left.get(), right.get(), result.get()));
      }
    });
  };
  return Multiplier{"cublas", run, [=](std::span<std::byte> to) {
                      cuda::require(cudaMemcpy(to.data(), copies->front()[2].get(), to.size(), cudaMemcpyDeviceToHost));
                    }};
}

} // namespace metalloid::bench
