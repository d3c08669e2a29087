#include "matrices.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

namespace metalloid::command {
namespace {

NS::SharedPtr<MPS::Matrix> matrixIn(const Buffer& buffer, uint64_t rows, uint64_t columns, const ElementType& type) {
  const auto* descriptor = MPS::MatrixDescriptor::matrixDescriptor(rows, columns, columns * type.size(), type.dataType);
  return NS::TransferPtr(MPS::Matrix::alloc()->init(buffer.get(), descriptor));
}

constexpr const char* noRoom = "the comparison needs OpenBLAS, and the process's limits on threads and memory leave no "
                               "room for it";

OpenBlas openLibrary() {
#ifdef __x86_64__
  // Left to itself, OpenBLAS takes a processor that is newer than itself for a very old one.
  if (__builtin_cpu_supports("avx512bw"))
    setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
  else if (__builtin_cpu_supports("avx2"))
    setenv("OPENBLAS_CORETYPE", __builtin_cpu_is("amd") ? "Zen" : "Haswell", 0);
#endif
  try {
    if (const auto library = OpenBlas::open(OpenBlas::usualName)) return *library;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("the comparison needs OpenBLAS ({})", error.what()));
  }
  throw std::runtime_error(noRoom);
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
  static Blas blas(openLibrary());
  if (!blas.library_.isComplete()) throw std::runtime_error("this OpenBLAS was built without CBLAS");
  if (!blas.library_.isReady()) throw std::runtime_error(noRoom);
  return blas;
}

std::string Blas::name() const { return fmt::format("OpenBLAS ({})", library_.core()); }

void Blas::multiply(const Shape& shape, const HostMatrix& left, const HostMatrix& right, HostMatrix& result) const {
  library_.multiply({.isDouble = result.type() == doubleType,
                     .rows = int(shape.rows),
                     .columns = int(shape.columns),
                     .inner = int(shape.inner),
                     .left = {left.bytes().data(), int(shape.inner)},
                     .right = {right.bytes().data(), int(shape.columns)},
                     .result = result.bytes().data(),
                     .resultLeading = int(shape.columns)});
}

void Blas::letThreadsRest() { std::this_thread::sleep_for(std::chrono::milliseconds(150)); }

} // namespace metalloid::command
