#include "cuda/matmul/splitter.hpp"

#include <cstdlib>

namespace metalloid::cuda::matmul {
namespace {

bool isSplitAllowed() {
  const char* setting = std::getenv("METALLOID_MATMUL");
  const std::string_view mode = setting && *setting ? setting : "auto";
  if (mode != "auto" && mode != "plain") fail("METALLOID_MATMUL is '{}', and must be auto or plain", mode);
  return mode == "auto";
}

Split::Side sideOf(const engine::Operand& source, uint64_t lines) {
  return {.source = source, .lines = uint32_t(lines), .paddedLines = uint32_t(roundUp(lines, 8))};
}

} // namespace

Splitter::Splitter(Context& context, Kernels& kernels, Handle stream)
    : context_(context), kernels_(kernels), stream_(stream), isAllowed_(isSplitAllowed()) {}

Splitter::~Splitter() {
  context_.pool().forgetSpare(this);
  dropScratch();
}

bool Splitter::suits(const engine::Product& product) const {
  // Over fewer terms, floats gather less error than the split has from the start.
  constexpr uint64_t leastInner = 1024;
  // With a shorter side cutting takes longer than it saves, and a smaller result has too few tiles to fill the GPU.
  constexpr uint64_t leastSide = 384, leastArea = 768 * 1024;
  constexpr uint64_t longestSide = 1 << 30;
  return isAllowed_ && kernels_.architecture == 90 && product.type == engine::Element::Float &&
         std::max({product.rows, product.columns, product.inner}) <= longestSide && product.inner >= leastInner &&
         std::min(product.rows, product.columns) >= leastSide && product.rows * product.columns >= leastArea;
}

void Splitter::dropScratch() noexcept {
  if (scratch_) driver().cuStreamSynchronize.attempt(stream_);
  scratch_.reset();
  scratchSize_ = 0;
}

uint64_t Splitter::reserve(uint64_t size) {
  context_.pool().forgetSpare(this);
  if (size > scratchSize_) {
    dropScratch();
    try {
      scratch_.emplace(context_.pool().take(size));
    } catch (const engine::Failure& failure) {
      if (failure.kind() != engine::Failure::Kind::OutOfMemory) throw;
      return 0;
    }
    scratchSize_ = size;
  }
  return scratch_->address();
}

bool Splitter::start(const engine::Product& product, const std::function<void(uint64_t)>& startPlain) {
  Split split{.product = product,
              .left = sideOf(product.left, product.rows),
              .right = sideOf(product.right.transposed(), product.columns),
              .slices = uint32_t(roundUp(divideUp(product.inner, Split::sliceDepth), Split::slicesInASum))};
  const uint64_t factBytes = (product.rows + product.columns) * sizeof(Split::LineFacts);
  const uint64_t headBytes = roundUp(factBytes + sizeof(uint32_t), engine::bufferAlignment);
  const uint64_t bytesOfALine = uint64_t(split.slices) * Split::lineBytes;
  const uint64_t overrun = Split::widestTile * Split::lineBytes;
  const uint64_t scratch =
      reserve(headBytes + (split.left.paddedLines + split.right.paddedLines) * bytesOfALine + overrun);
  if (!scratch) return false;
  split.left.facts = scratch;
  split.right.facts = scratch + product.rows * sizeof(Split::LineFacts);
  split.verdict = scratch + factBytes;
  split.left.halves = scratch + headBytes;
  split.right.halves = split.left.halves + split.left.paddedLines * bytesOfALine;

  const Grid bothSides{.blocks = divideUp(std::max(product.rows, product.columns), Split::cutLines) *
                                 divideUp(split.slices, Split::cutSlices),
                       .blockRows = 2,
                       .threads = Split::cutThreads};
  driver().cuMemsetD8Async(scratch, 0, headBytes, stream_);
  kernels_.launch(Kernel::Measure, stream_, bothSides, split);
  kernels_.launch(Kernel::Cut, stream_, bothSides, split);
  kernels_.launch(Kernel::Judge, stream_, {.threads = Split::judgeThreads}, split);
  startProduct(split);
  startPlain(split.verdict);
  context_.pool().keepSpare(this, [this] { dropScratch(); });
  return true;
}

void Splitter::startProduct(const Split& split) {
  struct Choice {
    Kernel kernel;
    unsigned columns;
  };
  constexpr std::array<Choice, 2> choices{{{Kernel::SplitProduct128, 128}, {Kernel::SplitProduct64, 64}}};
  const auto tilesOf = [&](const Choice& choice) {
    return divideUp(split.left.lines, Split::tileRows) * divideUp(split.right.lines, choice.columns);
  };
  // Wide tiles load less for what they multiply, and narrow ones leave fewer multiprocessors idle in the last round.
  const auto costOf = [&](const Choice& choice) {
    constexpr unsigned columnsThatATileCosts = 32;
    return divideUp(tilesOf(choice), kernels_.multiprocessors) * (choice.columns + columnsThatATileCosts);
  };
  const Choice best = std::ranges::min(choices, {}, costOf);
  kernels_.launch(best.kernel, stream_,
                  {.blocks = std::min<uint64_t>(tilesOf(best), kernels_.multiprocessors),
                   .threads = Split::productThreads,
                   .sharedMemory = Split::stages(best.columns) * Split::stageBytes(best.columns) + Split::swizzleBytes},
                  split);
}

} // namespace metalloid::cuda::matmul
