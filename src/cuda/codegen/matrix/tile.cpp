#include "cuda/codegen/matrix/tile.hpp"

#include "cuda/codegen/banks.hpp"

#include <numeric>
#include <set>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

constexpr unsigned chunkSize = Tile::chunkSize;

// A load's address is its family's base, plus `rows` times the family's stride, plus `bytes`.
struct Member {
  Instruction* load;
  ThreadTable rows, bytes;
  unsigned size;

  using Chunk = std::pair<int32_t, int32_t>;
  Chunk chunkOf(unsigned thread) const { return {rows[thread], bytes[thread] & -chunkSize}; }
};
using Chunk = Member::Chunk;

struct Family {
  Polynomial base;
  Monomial stride; // empty if the distance between rows is a constant
  SmallVector<Member, 0> members;
};

void addToFamily(SmallVectorImpl<Family>& families, Instruction& load, Polynomial address) {
  const unsigned size =
      isa<LoadInst>(load) ? load.getDataLayout().getTypeStoreSize(load.getType()).getFixedValue() : chunkSize;
  Member member{&load, {}, address.coefficient(), size};
  address.terms.erase(Monomial());
  const auto varies = [](const auto& term) { return !term.second.isUniform(); };
  Monomial stride;
  if (const auto term = find_if(address.terms, varies); term != address.terms.end()) {
    std::tie(stride, member.rows) = *term;
    address.terms.erase(term);
  }
  const auto straddles = [&](uint32_t bytes) { return bytes % chunkSize + member.size > chunkSize; };
  if (any_of(address.terms, varies) || any_of(member.bytes.values(), straddles)) return;
  auto* family = find_if(families, [&](const Family& each) { return each.base == address && each.stride == stride; });
  (family != families.end() ? *family : families.emplace_back(Family{address, stride})).members.push_back(member);
}

struct Rectangle {
  std::vector<Chunk> chunks; // in order
  unsigned width = 1;        // in chunks
  Chunk step{};              // from a row to the next

  unsigned height() const { return chunks.size() / width; }

  ThreadTable placeOf(const Member& member, unsigned threads) const {
    return {threads, [&](unsigned thread) {
              return uint32_t(lower_bound(chunks, member.chunkOf(thread)) - chunks.begin()) * chunkSize +
                     member.bytes[thread] % chunkSize;
            }};
  }
};

std::optional<Rectangle> rectangleOf(const Family& family, unsigned threads) {
  std::set<Chunk> touched;
  for (const Member& member : family.members)
    for (const unsigned thread : seq(threads)) touched.insert(member.chunkOf(thread));
  Rectangle shape{{touched.begin(), touched.end()}};
  const auto [firstRow, firstByte] = shape.chunks[0];
  while (touched.contains({firstRow, firstByte + shape.width * chunkSize})) ++shape.width;
  if (shape.height() > 1)
    shape.step = {shape.chunks[shape.width].first - firstRow, shape.chunks[shape.width].second - firstByte};
  for (auto [index, chunk] : enumerate(shape.chunks))
    if (const size_t row = index / shape.width, column = index % shape.width;
        chunk != Chunk(firstRow + row * shape.step.first, firstByte + row * shape.step.second + column * chunkSize))
      return std::nullopt;
  return shape.chunks.size() % shape.width == 0 ? std::optional(std::move(shape)) : std::nullopt;
}

// Threads lie along a row as far as a power of two divides it. Where too few rows are left, some are copied twice.
SmallVector<Tile::Copy, 0> copiesOf(const Family& family, const Rectangle& shape, unsigned threads) {
  const unsigned across = std::gcd(shape.width, threads & -threads);
  const unsigned down = std::min(threads / across, shape.height());
  SmallVector<Tile::Copy, 0> copies;
  for (unsigned top = 0; top < shape.height(); top += down)
    for (unsigned left = 0; left < shape.width; left += across) {
      const auto indexOf = [&](unsigned thread) {
        return (std::min(top, shape.height() - down) + thread / across % down) * shape.width + left + thread % across;
      };
      const ThreadTable rows(threads, [&](unsigned thread) { return shape.chunks[indexOf(thread)].first; });
      const ThreadTable bytes(threads, [&](unsigned thread) { return shape.chunks[indexOf(thread)].second; });
      copies.push_back({family.base + Polynomial::of(rows, family.stride) + Polynomial::of(bytes),
                        ThreadTable(threads, indexOf) * chunkSize});
    }
  return copies;
}

Swizzle bestSwizzle(const Tile& tile) {
  // Reads that differ by a constant mostly meet the same conflicts.
  std::map<std::pair<ThreadTable, unsigned>, const Tile::Read*> kinds;
  for (const Tile::Read& read : tile.reads) kinds.try_emplace({read.from - read.from[0], read.size}, &read);
  const auto turnsWith = [&](const Swizzle& swizzle) {
    unsigned turns = 0;
    for (const auto& [kind, read] : kinds) turns += turnsOf(swizzle(read->from), kind.second, LaneOrder::TensorCore);
    return turns;
  };
  // Each flip that helps at all halves some conflicts, whichever comes first.
  Swizzle best;
  for (unsigned fewest = turnsWith(best), before = ~0U; fewest < before;) {
    before = fewest;
    const Swizzle start = best;
    for (unsigned flipped = Swizzle::lineSize / 2; flipped >= chunkSize; flipped /= 2)
      for (unsigned by = Swizzle::lineSize; by < tile.size; by *= 2)
        if (const Swizzle tried = start.with({flipped, by}); turnsWith(tried) < fewest)
          std::tie(best, fewest) = std::pair(tried, turnsWith(tried));
  }
  return best;
}

std::optional<Tile> tileOf(const Family& family, Offsets& offsets) {
  const std::optional<Rectangle> shape = rectangleOf(family, offsets.threads());
  if (!shape) return std::nullopt;
  Tile tile{copiesOf(family, *shape, offsets.threads()), {}, uint32_t(shape->chunks.size() * chunkSize)};
  for (const Tile::Copy& copy : tile.copies)
    if (offsets.alignmentOf(copy.from) < chunkSize || !Offsets::canBuild(copy.from)) return std::nullopt;
  for (const Member& member : family.members)
    tile.reads.push_back({member.load, member.size, shape->placeOf(member, offsets.threads())});
  if (!all_of(tile.reads, [](const Tile::Read& read) { return read.from.isLinear(); }) ||
      !all_of(tile.copies, [](const Tile::Copy& copy) { return copy.to.isLinear(); }))
    return std::nullopt;
  tile.size = alignTo(tile.size, Swizzle::lineSize);
  tile.swizzle = bestSwizzle(tile);
  return tile;
}

} // namespace

SmallVector<Tile, 2> findTiles(ArrayRef<Instruction*> loads, Offsets& offsets) {
  SmallVector<Family, 2> families;
  for (Instruction* load : loads) addToFamily(families, *load, *offsets.of(load->getOperand(0)));
  SmallVector<Tile, 2> tiles;
  for (const Family& family : families)
    if (std::optional<Tile> tile = tileOf(family, offsets)) tiles.push_back(std::move(*tile));
  return tiles;
}

} // namespace metalloid::cuda
