#include "shapes.hpp"

namespace metalloid::test::random {
namespace {

class Rows {
public:
  explicit Rows(Draft& draft)
      : draft_(draft), main_(draft.kernel.main), longest_(draft.oneOf({6U, 24U, 90U})),
        sum_(draft.addVariable(main_, "v")), column_(draft.addVariable(main_, "s")),
        round_(draft.addVariable(main_, "s")) {}

  void write() {
    main_.body += assign(sum_, i * 2654435761U >> 7);
    for (uint32_t parts = draft_.between(1, 3); parts > 0; --parts) {
      const uint32_t roll = draft_.below(10);
      const Block part = roll < 5 ? walk() : roll < 9 ? record() : limited();
      main_.body += draft_.chance(30) ? Block{when(someThreads(), part)} : part;
    }
    const Access output = draft_.addOutput(Type::UInt);
    main_.body += output.guarded(store(output.place, sum_));
  }

private:
  Expr someThreads() {
    return draft_.oneOf({i < draft_.below(draft_.threadCount()), (sum_ & 4) == 0, lane == 5, lane != 0});
  }
  Expr atRunTime(uint32_t value) const { return u + (value - draft_.kernel.launch.parameter); }
  Expr either(uint32_t value) { return draft_.chance(40) ? number(value) : atRunTime(value); }
  Type anyElement() { return draft_.chance(40) ? Type::UInt : draft_.anyStoredType(); }

  // Room for every lane of every SIMD-group.
  size_t addRows(Space space, Type type) {
    const uint32_t lanes = draft_.groupCount() * (draft_.groupVolume() + 32);
    return draft_.addArray(space == Space::Device ? "out" : "in", space, type, (lanes + 4) * 2 * longest_);
  }

  // Rows that are less than their length apart overlap, but only within a SIMD-group.
  Expr ownRow(const Expr& stride) const {
    return (g * ((draft_.groupVolume() + 31) / 32) + simd) * (64 * longest_) + lane * stride;
  }

  Expr mixed(const Expr& place) {
    const Expr value = draft_.as(Type::UInt, unpack(place));
    return draft_.oneOf({sum_ + value, sum_ + value, sum_ ^ value, binary(Op::Max, sum_, value), sum_ * 3 + value});
  }

  Statement put(const Expr& place, const Expr& value) {
    return store(place, draft_.as(place.type == Type::Bool ? Type::UInt : place.type.unpacked(), value));
  }

  Block walk() {
    const uint32_t length = draft_.between(longest_ / 2, longest_), step = draft_.oneOf({1U, 1U, 1U, 2U});
    const Expr scattered = (i * 2654435761U >> 9) % draft_.threadCount() * length;
    const Expr first = draft_.oneOf({i * either(length), i * either(length), scattered, i / 4 * either(length)});
    const Expr end =
        draft_.oneOf({either(length), either(length), i * 7 % length, choose(lane == 3, number(length), i & 3)});
    const Expr element = draft_.at(addRows(Space::Input, anyElement()), first + column_);
    Block body{assign(sum_, mixed(element))};
    // A search, or the place of the largest element.
    if (draft_.chance(15)) {
      const Expr value = draft_.as(Type::UInt, unpack(element));
      body = draft_.chance(50) ? Block{when((value & 15) == 0, {assign(sum_, sum_ + column_), {Kind::Break}})}
                               : Block{when(sum_ < value, {assign(sum_, value), assign(round_, column_)})};
      Block block{assign(round_, number(0))};
      block += forLoop(column_, number(0), column_ < end, column_ + step, body);
      block += assign(sum_, sum_ + round_);
      return block;
    }
    if (draft_.chance(20)) body = {when(((column_ + lane) & 2) == 0, body)};
    if (draft_.chance(20)) body += when((draft_.as(Type::UInt, unpack(element)) & 31) == 0, {{Kind::Break}});
    if (draft_.chance(45)) {
      const size_t out = addRows(Space::Device, anyElement());
      const Expr row = ownRow(either(draft_.oneOf({length, length, length + 1, length - 1, 1U})));
      if (draft_.chance(30)) body += assign(sum_, mixed(draft_.at(out, row + column_ + draft_.below(2))));
      body += put(draft_.at(out, draft_.chance(85) ? row + column_ : row),
                  draft_.chance(50) ? sum_ : draft_.as(Type::UInt, unpack(element)));
    }
    Block loop = forLoop(column_, number(0), column_ < end, column_ + step, body);
    if (draft_.chance(70)) return loop;
    return forLoop(round_, number(0), round_ < atRunTime(3), round_ + 1,
                   draft_.chance(50) ? loop : Block{when(((round_ + i) & 3) != 0, loop)});
  }

  Block record() {
    const uint32_t size = draft_.between(2, std::min(longest_, 13U));
    const size_t in = addRows(Space::Input, anyElement()), out = addRows(Space::Device, anyElement());
    const Expr from =
        draft_.oneOf({i * size, i * size, i * atRunTime(size), sum_ % draft_.threadCount() * size, i / 2 * size});
    const Expr to =
        ownRow(draft_.oneOf({number(size), number(size), number(size + 1), number(size - 1), atRunTime(size)}));
    Block block{assign(column_, from)};
    const uint32_t firstField = draft_.below(size);
    for (uint32_t count = 0; count < size; ++count) {
      const uint32_t field = (firstField + count) % size;
      Block accesses;
      if (draft_.chance(85)) accesses += assign(sum_, mixed(draft_.at(in, column_ + field)));
      if (draft_.chance(25)) accesses += assign(sum_, mixed(draft_.at(out, to + draft_.below(size))));
      if (draft_.chance(85)) accesses += put(draft_.at(out, to + field), sum_);
      block += draft_.chance(10) ? Block{when(someThreads(), accesses)} : accesses;
    }
    return block;
  }

  // Indices that are clamped or wrapped, as at the edges of an image.
  Block limited() {
    const size_t in = addRows(Space::Input, anyElement());
    const Expr limit = either(draft_.between(1, draft_.threadCount())), index = i + draft_.below(3);
    const Expr moved = cast(Type::Int, i) - draft_.below(40);
    const Expr clamped = binary(Op::Max, binary(Op::Min, moved, limit), number(0, Type::Int));
    return {assign(sum_, mixed(draft_.at(in, draft_.oneOf({binary(Op::Min, i - 2, limit), index % limit, index / limit,
                                                           index & limit, index ^ either(draft_.oneOf({1U, 32U})),
                                                           clamped, binary(Op::Remainder, moved, limit) + 40}))))};
  }

  Draft& draft_;
  Function& main_;
  uint32_t longest_;
  Expr sum_, column_, round_;
};

} // namespace

void writeRows(Draft& draft) {
  draft.chooseLaunch(false);
  Rows(draft).write();
}

} // namespace metalloid::test::random
