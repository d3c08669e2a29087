#include "cuda/matmul/cublas.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdlib>

namespace metalloid::cuda::matmul {
namespace {

constexpr Result noMemory = 3, wrongArchitecture = 8, notSupported = 15;

struct Library {
  Library() {
    void* library = open();
    const auto bind = [&]<class... Parameters>(Call<Parameters...>& call) {
      call.function = reinterpret_cast<Result (*)(Parameters...)>(dlsym(library, call.name));
      return call.function != nullptr;
    };
    isPresent = library && bind(create) && bind(destroy) && bind(setStream) && bind(setMathMode) && bind(gemm) &&
                bind(batchedGemm);
  }

  static void* open() {
    if (const char* path = secure_getenv("METALLOID_LIBCUBLAS"); path && *path) {
      if (std::string_view(path) == "none") return nullptr;
      void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
      if (!library) fail("METALLOID_LIBCUBLAS does not name a library ({})", dlerror());
      return library;
    }
    // A driver runs the libraries of its own major version and of earlier ones.
    for (int version = driver().version / 1000; version >= 11; --version)
      for (const char* folder : {"", "/usr/local/cuda/lib64/"})
        if (void* library = dlopen(fmt::format("{}libcublas.so.{}", folder, version).c_str(), RTLD_NOW | RTLD_LOCAL))
          return library;
    return nullptr;
  }

  bool isPresent = false;
  Call<Handle*> create{"cublasCreate_v2"};
  Call<Handle> destroy{"cublasDestroy_v2"};
  Call<Handle, Handle> setStream{"cublasSetStream_v2"};
  Call<Handle, int> setMathMode{"cublasSetMathMode"};
  Call<Handle, int, int, int, int, int, const void*, Address, int, int, Address, int, int, const void*, Address, int,
       int, int, int>
      gemm{"cublasGemmEx"};
  Call<Handle, int, int, int, int, int, const void*, Address, int, int, int64_t, Address, int, int, int64_t,
       const void*, Address, int, int, int64_t, int, int, int>
      batchedGemm{"cublasGemmStridedBatchedEx"};
};

const Library& library() {
  static const Library loaded;
  return loaded;
}

} // namespace

Cublas::Cublas(Handle stream) : destroy_(library().destroy) {
  constexpr int sumsPartsInFullPrecision = 16;
  if (!library().isPresent || library().create.attempt(&handle_) != success) {
    handle_ = nullptr;
    return;
  }
  library().setStream.attempt(handle_, stream);
  library().setMathMode.attempt(handle_, sumsPartsInFullPrecision);
  // cuBLAS has just registered exit handlers of its own.
  static std::once_flag once;
  std::call_once(once, closeDriverAtExit);
}

Cublas::~Cublas() {
  if (handle_) destroy_.attempt(handle_);
}

bool Cublas::multiply(const engine::Product& product) const {
  if (!handle_ || !product.suitsBlas()) return false;
  constexpr int inFloats = 68, inDoubles = 70, anyAlgorithm = -1;
  constexpr std::array dataTypes{2, 14, 0, 1}; // in the order of engine::Element
  const auto& [element, rows, columns, inner, matrices, left, right, result, wideAlpha, wideBeta] = product;
  const bool isDouble = element == engine::Element::Double;
  const float narrowAlpha = wideAlpha, narrowBeta = wideBeta;
  const void* alpha = isDouble ? static_cast<const void*>(&wideAlpha) : &narrowAlpha;
  const void* beta = isDouble ? static_cast<const void*>(&wideBeta) : &narrowBeta;
  const int type = dataTypes[size_t(element)], sums = isDouble ? inDoubles : inFloats;
  const int leftLeading = left.leading(rows, inner), rightLeading = right.leading(inner, columns);
  const int resultLeading = result.leading(rows, columns);

  // cuBLAS is column-major, so it is given the transposed product.
  const Result status =
      matrices == 1
          ? library().gemm.attempt(handle_, !right.isRowMajor(), !left.isRowMajor(), columns, rows, inner, alpha,
                                   right.address, type, rightLeading, left.address, type, leftLeading, beta,
                                   result.address, type, resultLeading, sums, anyAlgorithm)
          : library().batchedGemm.attempt(handle_, !right.isRowMajor(), !left.isRowMajor(), columns, rows, inner, alpha,
                                          right.address, type, rightLeading, right.matrixStride, left.address, type,
                                          leftLeading, left.matrixStride, beta, result.address, type, resultLeading,
                                          result.matrixStride, matrices, sums, anyAlgorithm);
  if (status == success) return true;
  if (status == noMemory || status == wrongArchitecture || status == notSupported) return false;
  if (status == Admission::refused) throwFailure("cuBLAS", status);
  throw engine::Failure(engine::Failure::Kind::Other, fmt::format("cuBLAS failed with status {}", status));
}

} // namespace metalloid::cuda::matmul
