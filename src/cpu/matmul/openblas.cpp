#include "cpu/matmul/openblas.hpp"

#include "cpu/codegen/target.hpp"
#include "cpu/float_mode.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

#include <dlfcn.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

namespace metalloid::cpu {
namespace {

constexpr int rowMajor = 101, asStored = 111, transposed = 112;

template <class T> using Gemm = void(int, int, int, int, int, int, T, const T*, int, const T*, int, T, T*, int);

// On a processor that is newer than itself, OpenBLAS falls back to kernels that are several times slower than ours.
bool usesWidestVectors(const char* core) {
  const auto isAmong = [&](std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* name) { return strcasecmp(name, core) == 0; });
  };
  if (isAmong({"SkylakeX", "Cooperlake", "SapphireRapids"})) return true;
  return !Target::host().hasAvx512 && (!Target::host().hasAvx2 || isAmong({"Haswell", "Zen"}));
}

class OpenBlas {
public:
  OpenBlas() {
    const char* setting = secure_getenv("METALLOID_LIBOPENBLAS");
    const std::string_view path = setting ? setting : "";
    if (path == "none") return;
    void* library = dlopen(path.empty() ? "libopenblas.so.0" : setting, RTLD_NOW | RTLD_LOCAL);
    if (!library && !path.empty()) fail("METALLOID_LIBOPENBLAS does not name a library ({})", dlerror());
    if (!library) return;
    const auto core = reinterpret_cast<const char* (*)()>(dlsym(library, "openblas_get_corename"));
    sgemm_ = reinterpret_cast<Gemm<float>*>(dlsym(library, "cblas_sgemm"));
    dgemm_ = reinterpret_cast<Gemm<double>*>(dlsym(library, "cblas_dgemm"));
    isUsable_ = core && sgemm_ && dgemm_ && usesWidestVectors(core());
    on_exit([](int, void* self) { static_cast<OpenBlas*>(self)->close(); }, this);
  }

  bool multiply(const engine::Product& product) {
    if (!process_.isCurrent()) return false;
    const std::lock_guard lock(mutex_);
    if (!isUsable_) return false;
    for (uint64_t index = 0; index < product.matrices; ++index)
      product.type == engine::Element::Float ? call(sgemm_, product.matrix(index))
                                             : call(dgemm_, product.matrix(index));
    return true;
  }

private:
  template <class T> static void call(Gemm<T>* gemm, const engine::Product& product) {
    const auto& [type, rows, columns, inner, matrices, left, right, result, alpha, beta] = product;
    gemm(rowMajor, left.isRowMajor() ? asStored : transposed, right.isRowMajor() ? asStored : transposed, rows, columns,
         inner, alpha, reinterpret_cast<const T*>(left.address), left.leading(rows, inner),
         reinterpret_cast<const T*>(right.address), right.leading(inner, columns), beta,
         reinterpret_cast<T*>(result.address), result.leading(rows, columns));
  }

  // OpenBLAS is about to unmap the memory that a running product works in.
  void close() {
    if (!process_.isCurrent()) return;
    const std::lock_guard lock(mutex_);
    isUsable_ = false;
  }

  const Process process_; // In a forked child, the lock may be held for ever.
  std::mutex mutex_;      // One product fills all cores.
  Gemm<float>* sgemm_ = nullptr;
  Gemm<double>* dgemm_ = nullptr;
  bool isUsable_ = false;
};

} // namespace

bool multiplyWithOpenBlas(const engine::Product& product) {
  const DefaultFloatMode mode; // The threads that OpenBLAS starts inherit it.
  static OpenBlas library;
  return library.multiply(product);
}

} // namespace metalloid::cpu
