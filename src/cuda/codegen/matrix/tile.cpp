#include "cuda/codegen/matrix/tile.hpp"

#include "cuda/codegen/lane_order.hpp"
#include "ir/intrinsics.hpp"

#include <llvm/ADT/SmallSet.h>

#include <numeric>
#include <set>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

constexpr unsigned chunkSize = Tile::chunkSize, banks = 32, bankWidth = 4;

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

  // In a copy with no padding.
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

// A gap after every `period` bytes.
struct Padding {
  unsigned period, gap;

  uint32_t operator()(uint32_t place) const { return place + place / period * gap; }
  ThreadTable operator()(const ThreadTable& places) const {
    return {places.size(), [&](unsigned thread) { return (*this)(places[thread]); }};
  }
};

// How many turns shared memory takes for the first warp's load.
unsigned turnsOf(const ThreadTable& places, unsigned size) {
  const unsigned lanesInATurn = banks * bankWidth / std::max(size, bankWidth);
  std::map<unsigned, std::array<SmallSet<uint32_t, 4>, banks>> words;
  for (const unsigned lane : seq(ir::simdWidth))
    for (unsigned at = 0; at < size; at += bankWidth) {
      const uint32_t word = (places[lane] + at) / bankWidth;
      words[tensorCoreLane(lane) / lanesInATurn][word % banks].insert(word);
    }
  unsigned turns = 0;
  for (const auto& byBank : make_second_range(words))
    turns += std::ranges::max(byBank, {}, [](const auto& bank) { return bank.size(); }).size();
  return turns;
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

std::optional<Padding> bestPadding(const Tile& tile, unsigned rowSize) {
  // Reads that differ by a constant mostly meet the same conflicts.
  std::map<std::pair<ThreadTable, unsigned>, const Tile::Read*> kinds;
  for (const Tile::Read& read : tile.reads) kinds.try_emplace({read.from - read.from[0], read.size}, &read);
  std::multimap<std::pair<unsigned, uint32_t>, Padding> byCost;
  for (const unsigned period : {rowSize, 2 * rowSize, 4 * rowSize, 128U, 256U, 512U, 1024U})
    for (const unsigned gap : {0, 16, 32, 64}) {
      const Padding padding{period, gap};
      unsigned turns = 0;
      for (const auto& [kind, read] : kinds) turns += turnsOf(padding(read->from), kind.second);
      byCost.emplace(std::pair(turns, padding(tile.size)), padding);
    }
  for (const Padding padding : make_second_range(byCost))
    if (all_of(tile.reads, [&](const Tile::Read& read) { return padding(read.from).isLinear(); }) &&
        all_of(tile.copies, [&](const Tile::Copy& copy) { return padding(copy.to).isLinear(); }))
      return padding;
  return std::nullopt;
}

std::optional<Tile> tileOf(const Family& family, Offsets& offsets) {
  const std::optional<Rectangle> shape = rectangleOf(family, offsets.threads());
  if (!shape) return std::nullopt;
  Tile tile{copiesOf(family, *shape, offsets.threads()), {}, uint32_t(shape->chunks.size() * chunkSize)};
  for (const Tile::Copy& copy : tile.copies)
    if (offsets.alignmentOf(copy.from) < chunkSize || !Offsets::canBuild(copy.from)) return std::nullopt;
  for (const Member& member : family.members)
    tile.reads.push_back({member.load, member.size, shape->placeOf(member, offsets.threads())});
  const std::optional<Padding> padding = bestPadding(tile, shape->width * chunkSize);
  if (!padding) return std::nullopt;
  for (Tile::Copy& copy : tile.copies) copy.to = (*padding)(copy.to);
  for (Tile::Read& read : tile.reads) read.from = (*padding)(read.from);
  tile.size = (*padding)(tile.size);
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
