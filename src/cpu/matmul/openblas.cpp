#include "cpu/matmul/openblas.hpp"

#include "cpu/codegen/target.hpp"
#include "cpu/float_mode.hpp"
#include "support/error.hpp"
#include "support/openblas.hpp"
#include "support/process.hpp"

#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

namespace metalloid::cpu {
namespace {

// On a processor that is newer than itself, OpenBLAS falls back to kernels that are several times slower than ours.
bool usesWidestVectors(const char* core) {
  const auto isAmong = [&](std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* name) { return strcasecmp(name, core) == 0; });
  };
  const unsigned bytes = isAmong({"SkylakeX", "Cooperlake", "SapphireRapids"}) ? 64
                         : isAmong({"Haswell", "Zen"})                         ? 32
                                                                               : 16;
  return bytes >= Target::host().vectorBytes;
}

OpenBlas::Gemm gemmOf(const engine::Product& product) {
  const auto& [type, rows, columns, inner, matrices, left, right, result, alpha, beta] = product;
  return {
      .isDouble = type == engine::Element::Double,
      .rows = int(rows),
      .columns = int(columns),
      .inner = int(inner),
      .left = {reinterpret_cast<const void*>(left.address), int(left.leading(rows, inner)), !left.isRowMajor()},
      .right = {reinterpret_cast<const void*>(right.address), int(right.leading(inner, columns)), !right.isRowMajor()},
      .result = reinterpret_cast<void*>(result.address),
      .resultLeading = int(result.leading(rows, columns)),
      .alpha = alpha,
      .beta = beta};
}

class Multiplier {
public:
  bool multiply(const engine::Product& product) {
    if (!process_.isCurrent()) return false;
    const std::lock_guard lock(mutex_);
    if (!library_ && !isRuledOut_) open();
    if (isRuledOut_ || !library_ || !library_->isReady()) return false;
    for (uint64_t index = 0; index < product.matrices; ++index) library_->multiply(gemmOf(product.matrix(index)));
    return true;
  }

private:
  void open() {
    const char* setting = secure_getenv("METALLOID_LIBOPENBLAS");
    const std::string_view path = setting ? setting : "";
    isRuledOut_ = path == "none";
    try {
      if (!isRuledOut_) library_ = OpenBlas::open(path.empty() ? OpenBlas::usualName : setting);
    } catch (const Error& error) {
      if (!path.empty()) fail("METALLOID_LIBOPENBLAS does not name a library ({})", error.what());
      isRuledOut_ = true;
    }
    if (!library_) return;
    isRuledOut_ = !library_->isComplete() || !usesWidestVectors(library_->core());
    on_exit([](int, void* self) { static_cast<Multiplier*>(self)->close(); }, this);
  }

  // OpenBLAS is about to unmap the memory that a running product works in.
  void close() {
    if (!process_.isCurrent()) return;
    const std::lock_guard lock(mutex_);
    isRuledOut_ = true;
  }

  const Process process_; // In a forked child, the lock may be held for ever.
  std::mutex mutex_;      // One product fills all cores.
  std::optional<OpenBlas> library_;
  bool isRuledOut_ = false;
};

} // namespace

bool multiplyWithOpenBlas(const engine::Product& product) {
  const DefaultFloatMode mode; // The threads that OpenBLAS starts inherit it.
  static Multiplier multiplier;
  return multiplier.multiply(product);
}

} // namespace metalloid::cpu
