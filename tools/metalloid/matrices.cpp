#include "matrices.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <chrono>
#include <thread>

namespace metalloid::command {
namespace {

NS::SharedPtr<MPS::Matrix> matrixIn(const Buffer& buffer, uint64_t rows, uint64_t columns, const ElementType& type) {
  const auto* descriptor = MPS::MatrixDescriptor::matrixDescriptor(rows, columns, columns * type.size(), type.dataType);
  return NS::TransferPtr(MPS::Matrix::alloc()->init(buffer.get(), descriptor));
}

template <class T>
void gemm(void* function, const Shape& shape, const HostMatrix& left, const HostMatrix& right, HostMatrix& result) {
  constexpr int rowMajor = 101, asStored = 111;
  using Gemm = void(int, int, int, int, int, int, T, const void*, int, const void*, int, T, void*, int);
  reinterpret_cast<Gemm*>(function)(rowMajor, asStored, asStored, shape.rows, shape.columns, shape.inner, 1,
                                    left.bytes().data(), shape.inner, right.bytes().data(), shape.columns, 0,
                                    result.bytes().data(), shape.columns);
}

} // namespace

std::string Shape::text() const { return fmt::format("{}x{}x{}", rows, inner, columns); }

HostMatrix HostMatrix::convertedTo(const ElementType& type) const {
  HostMatrix converted(type, count());
  for (size_t index = 0; index < converted.count(); ++index) converted.set(index, (*this)[index]);
  return converted;
}

DeviceProduct::DeviceProduct(const Shape& shape, const ElementType& type, const Buffer& left, const Buffer& right,
                             const Buffer& result)
    : kernel_(NS::TransferPtr(
          MPS::MatrixMultiplication::alloc()->init(result->device(), shape.rows, shape.columns, shape.inner))),
      left_(matrixIn(left, shape.rows, shape.inner, type)), right_(matrixIn(right, shape.inner, shape.columns, type)),
      result_(matrixIn(result, shape.rows, shape.columns, type)) {}

void DeviceProduct::encode(MTL::CommandBuffer* commands) const {
  kernel_->encodeToCommandBuffer(commands, left_.get(), right_.get(), result_.get());
}

const Blas& Blas::open() {
  static const Blas blas;
  return blas;
}

Blas::Blas() {
  // Left to itself, OpenBLAS takes a processor that is newer than itself for a very old one.
  if (__builtin_cpu_supports("avx512bw"))
    setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
  else if (__builtin_cpu_supports("avx2"))
    setenv("OPENBLAS_CORETYPE", __builtin_cpu_is("amd") ? "Zen" : "Haswell", 0);
  library_ = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  if (!library_) throw std::runtime_error(fmt::format("the comparison needs OpenBLAS ({})", dlerror()));
  sgemm_ = dlsym(library_, "cblas_sgemm");
  dgemm_ = dlsym(library_, "cblas_dgemm");
  if (!sgemm_ || !dgemm_) throw std::runtime_error("this OpenBLAS was built without CBLAS");
}

std::string Blas::name() const {
  return fmt::format("OpenBLAS ({})", reinterpret_cast<const char* (*)()>(dlsym(library_, "openblas_get_corename"))());
}

void Blas::multiply(const Shape& shape, const HostMatrix& left, const HostMatrix& right, HostMatrix& result) const {
  if (result.type() == doubleType)
    gemm<double>(dgemm_, shape, left, right, result);
  else
    gemm<float>(sgemm_, shape, left, right, result);
}

void Blas::letThreadsRest() { std::this_thread::sleep_for(std::chrono::milliseconds(150)); }

} // namespace metalloid::command
