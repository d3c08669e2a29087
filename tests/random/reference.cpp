#include "reference.hpp"

#include "memory.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <numeric>
#include <random>

namespace metalloid::test::random {
namespace {

// The active threads of a threadgroup, in rising order. A whole threadgroup runs in lockstep: for a kernel with no
// races that gives the results of any other order of SIMD-groups.
using Threads = std::vector<unsigned>;
// The first component of every thread, then the second, and so on.
using Values = std::vector<Value>;

constexpr uint64_t workLimit = 60'000'000;
constexpr unsigned iterationLimit = 2048;
constexpr uint32_t sampleGroups = 64; // enough to foretell the work of a large grid

void join(Threads& threads, const Threads& more) {
  Threads both(threads.size() + more.size());
  std::ranges::merge(threads, more, both.begin());
  threads = std::move(both);
}

// Moves the threads that pass `test` out of `threads`.
template <class Test> Threads take(Threads& threads, Test test) {
  Threads taken;
  std::ranges::copy_if(threads, std::back_inserter(taken), test);
  std::erase_if(threads, test);
  return taken;
}

// Where the threads that jumped wait; null where there is nowhere to jump.
struct Waiting {
  Threads* afterBreak = nullptr;
  Threads* afterContinue = nullptr;
  Values* returned = nullptr; // null in the kernel itself
};

class Interpreter {
public:
  Interpreter(const Kernel& kernel, Buffers buffers) : kernel_(kernel), memory_(kernel, std::move(buffers)) {}

  Outcome run() && {
    const Extent groups = kernel_.launch.groups();
    for (uint32_t group = 0; group < volume(groups); ++group) {
      runThreadgroup(coordinates(group, groups));
      if (group == sampleGroups && work_ / sampleGroups * volume(groups) > workLimit) throw Undefined("too much work");
    }
    liberties_.lockstep = memory_.reliesOnLockstep();
    for (size_t id = 0; id < kernel_.arrays.size(); ++id) liberties_.overlap |= kernel_.arrays[id].storage != id;
    auto [bytes, fixed] = std::move(memory_).finish();
    return {std::move(bytes), std::move(fixed), liberties_};
  }

private:
  static Extent coordinates(uint32_t index, const Extent& size) {
    return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
  }

  void runThreadgroup(const Extent& group) {
    const Launch& launch = kernel_.launch;
    Extent size{};
    for (size_t axis = 0; axis < 3; ++axis)
      size[axis] = std::min(launch.groupSize[axis], launch.threads[axis] - group[axis] * launch.groupSize[axis]);
    count_ = volume(size);
    variables_.resize(kernel_.variables.size());
    for (size_t id = 0; id < variables_.size(); ++id)
      variables_[id].assign(count_ * kernel_.variables[id].type.width, 0);
    living_.assign((count_ + simdWidth - 1) / simdWidth, 0);
    for (unsigned thread = 0; thread < count_; ++thread) {
      const Extent local = coordinates(thread, size);
      for (size_t axis = 0; axis < 3; ++axis) {
        variables_[PositionX + axis][thread] = group[axis] * launch.groupSize[axis] + local[axis];
        variables_[LocalX + axis][thread] = local[axis];
        variables_[GroupX + axis][thread] = group[axis];
        variables_[SizeX + axis][thread] = size[axis];
      }
      variables_[Index][thread] = thread;
      variables_[Lane][thread] = thread % simdWidth;
      variables_[Simd][thread] = thread / simdWidth;
      variables_[Parameter][thread] = launch.parameter;
      ++living_[thread / simdWidth];
    }
    Threads all(count_);
    std::iota(all.begin(), all.end(), 0);
    memory_.startThreadgroup();
    execute(kernel_.main.body, all, {});
  }

  static std::array<uint32_t, simdWidth> laneMasks(const Threads& threads) {
    std::array<uint32_t, simdWidth> masks{};
    for (const unsigned thread : threads) masks[thread / simdWidth] |= 1U << thread % simdWidth;
    return masks;
  }

  // Moves the threads for which `condition` holds out of `threads`.
  Threads takeWhere(const Expr& condition, Threads& threads) {
    const Values holds = evaluate(condition, threads);
    return take(threads, [&](unsigned thread) { return holds[thread] != 0; });
  }

  Values evaluateChoice(const Expr& condition, const Expr& then, const Expr& otherwise, Threads threads) {
    const Threads chosen = takeWhere(condition, threads);
    const Values values = evaluate(then, chosen);
    Values result = evaluate(otherwise, threads);
    copyFor(chosen, result, values);
    return result;
  }

  void copyFor(const Threads& threads, Values& target, const Values& values) const {
    for (size_t first = 0; first < values.size(); first += count_)
      for (const unsigned thread : threads) target[first + thread] = values[first + thread];
  }

  // `compute` is given the place in the result of each component of each thread, and the thread.
  template <class Compute> Values tabulate(Type type, const Threads& threads, Compute compute) const {
    Values result(count_ * type.width);
    for (size_t first = 0; first < result.size(); first += count_)
      for (const unsigned thread : threads) result[first + thread] = compute(first + thread, thread);
    return result;
  }

  Components gather(const Values& values, unsigned thread) const {
    Components components{};
    for (size_t at = thread, which = 0; at < values.size(); at += count_) components[which++] = values[at];
    return components;
  }

  void scatter(Values& values, unsigned thread, const Components& components) const {
    for (size_t at = thread, which = 0; at < values.size(); at += count_) values[at] = components[which++];
  }

  Values call(const Function& helper, const std::vector<Values>& arguments, Threads threads) {
    for (const size_t local : helper.locals) std::ranges::fill(variables_[local], 0);
    for (size_t local = 0; local < arguments.size(); ++local) variables_[helper.locals[local]] = arguments[local];
    Values result(count_);
    execute(helper.body, threads, {.returned = &result});
    if (!threads.empty()) throw Undefined("a helper ends with no return");
    return result;
  }

  // Where an expression that is in memory lies for each thread.
  struct Places {
    size_t array;
    Values offsets;

    Address of(unsigned thread, Value further = 0) const { return {array, thread, int64_t(offsets[thread] + further)}; }
  };

  Places locate(const Expr& place, const Threads& threads) {
    const auto& operands = place.operands;
    Places places = place.op == Op::Member ? locate(operands[0], threads) : Places{place.id, Values(count_)};
    const auto advance = [&](const Expr& index, uint32_t step, int64_t first = INT32_MIN, int64_t end = INT32_MAX) {
      const Values indices = evaluate(index, threads);
      for (const unsigned thread : threads) {
        if (int64_t(indices[thread]) < first || int64_t(indices[thread]) >= end) throw Undefined("a wild index");
        places.offsets[thread] += indices[thread] * step;
      }
    };
    if (place.op == Op::Member) {
      const Field& field = operands[0].type.record->fields[place.id];
      for (Value& offset : places.offsets) offset += field.offset;
      if (field.length) advance(operands[1], field.type.bytes(), 0, field.length);
      return places;
    }
    advance(operands[0], kernel_.arrays[place.id].type.bytes());
    if (place.op == Op::Pointee) {
      liberties_.casts = true;
      advance(operands[1], 1);
      advance(operands[2], place.type.bytes());
    }
    return places;
  }

  Values load(const Expr& place, const Threads& threads) {
    const Places places = locate(place, threads);
    Values result(count_ * place.type.width);
    for (const unsigned thread : threads) scatter(result, thread, memory_.load(places.of(thread), place.type));
    return result;
  }

  // The numbers of the components that a swizzle or a subscript picks.
  Values picked(const Expr& expr, const Threads& threads) {
    if (expr.op == Op::Swizzle)
      return tabulate(expr.type, threads, [&](size_t at, unsigned) { return expr.id >> 2 * (at / count_) & 3; });
    Values indices = evaluate(expr.operands[1], threads);
    for (const unsigned thread : threads)
      if (indices[thread] >= expr.operands[0].type.width) throw Undefined("an index outside a vector");
    return indices;
  }

  Values evaluate(const Expr& expr, const Threads& threads) {
    if (threads.empty()) return Values(count_ * expr.type.width);
    work_ += threads.size() * expr.type.width + 16;
    if (work_ > workLimit) throw Undefined("too much work");
    const auto& operands = expr.operands;
    if (expr.isInMemory()) return load(expr, threads);
    if (expr.picksComponents()) {
      const Values whole = evaluate(operands[0], threads), which = picked(expr, threads);
      return tabulate(expr.type, threads,
                      [&](size_t at, unsigned thread) { return whole[which[at] * count_ + thread]; });
    }
    switch (expr.op) {
    case Op::Constant: return Values(count_ * expr.type.width, wrap(expr.id, expr.type.scalar));
    case Op::Variable: return variables_[expr.id];
    case Op::Choose: return evaluateChoice(operands[0], operands[1], operands[2], threads);
    case Op::LogicalAnd: return evaluateChoice(operands[0], operands[1], {Op::Constant, Type::Bool, 0}, threads);
    case Op::LogicalOr: return evaluateChoice(operands[0], {Op::Constant, Type::Bool, 1}, operands[1], threads);
    default: break;
    }
    std::vector<Values> inputs;
    inputs.reserve(operands.size());
    for (const Expr& operand : operands) inputs.push_back(evaluate(operand, threads));
    if (expr.op == Op::Call) return call(kernel_.helpers[expr.id], inputs, threads);
    if (expr.op >= Op::SimdSum) return evaluateSimd(expr, std::move(inputs), threads);
    return evaluateOperator(expr, inputs, threads);
  }

  Values evaluateOperator(const Expr& expr, const std::vector<Values>& inputs, const Threads& threads) const {
    const Op op = expr.op;
    const Type from = expr.operands[0].type;
    const Values& first = inputs[0];
    const auto each = [&](auto compute) { return tabulate(expr.type, threads, compute); };
    Values result;
    switch (op) {
    case Op::Cast:
      return each([&](size_t at, unsigned thread) {
        return convert(first[from.width == 1 ? thread : at], from.scalar, expr.type.scalar);
      });
    case Op::Bitcast:
      result.resize(count_ * expr.type.width);
      for (const unsigned thread : threads) scatter(result, thread, bitcast(gather(first, thread), from, expr.type));
      return result;
    case Op::Vector:
      for (const Values& part : inputs) result.insert(result.end(), part.begin(), part.end());
      return result;
    case Op::Hash:
    case Op::Any:
    case Op::All: return each([&](size_t, unsigned thread) { return reduce(op, from, gather(first, thread)); });
    case Op::Select: return each([&](size_t at, unsigned) { return inputs[inputs[2][at]][at]; });
    case Op::Fma:
      result = each([&](size_t at, unsigned) { return fma(first[at], inputs[1][at], inputs[2][at]); });
      break;
    default:
      if (op < Op::Add) return each([&](size_t at, unsigned) { return evaluateUnary(op, from.scalar, first[at]); });
      result = each([&](size_t at, unsigned) { return evaluateBinary(op, from.scalar, first[at], inputs[1][at]); });
    }
    if (kernel_.fastMath && isFloat(expr.type.scalar)) {
      for (const Values& input : inputs) requireExact(input, expr.type, threads);
      requireExact(result, expr.type, threads);
    }
    return result;
  }

  // For floats that the engine may combine in any order.
  void requireExact(const Values& values, Type type, const Threads& threads) const {
    for (size_t first = 0; first < values.size(); first += count_)
      for (const unsigned thread : threads)
        if (!isSmallInteger(values[first + thread], type.scalar)) throw Undefined("a float that may be rounded");
  }

  Values evaluateSimd(const Expr& expr, std::vector<Values> inputs, const Threads& threads) {
    inputs.resize(2, Values(count_));
    work_ += 8 * threads.size();
    const auto masks = laneMasks(threads);
    const bool shuffles = expr.op >= Op::SimdShuffle;
    Values result = tabulate(expr.type, threads, [&](size_t at, unsigned thread) -> Value {
      const unsigned lane = thread % simdWidth;
      const uint32_t active = masks[thread / simdWidth];
      const auto values = std::span(inputs[0]).subspan(at - lane);
      if (!shuffles) return evaluateAcrossLanes(expr.op, expr.type.scalar, active, lane, values);
      const unsigned source = sourceLane(expr.op, lane, inputs[1][thread]);
      if (active >> source & 1) return values[source];
      liberties_.inactiveLane = true;
      return 0;
    });
    if (isFloat(expr.type.scalar) && !shuffles && expr.op != Op::SimdBroadcastFirst) {
      requireExact(inputs[0], expr.type, threads);
      requireExact(result, expr.type, threads);
    }
    return result;
  }

  // Leaves in `threads` those that reach the block's end.
  void execute(const Block& block, Threads& threads, const Waiting& waiting) {
    for (const Statement& statement : block)
      if (!threads.empty()) execute(statement, threads, waiting);
  }

  void execute(const Statement& statement, Threads& threads, const Waiting& waiting) {
    switch (statement.kind) {
    case Kind::Assign: return evaluateInto(variables_[statement.target], statement.values[0], threads);
    case Kind::Store:
    case Kind::StrayStore: return executeStore(statement, threads);
    case Kind::Copy: return executeCopy(statement.values[0], statement.values[1], threads);
    case Kind::Atomic: return executeAtomic(statement, threads);
    case Kind::If: {
      Threads chosen = takeWhere(statement.values[0], threads);
      execute(statement.body, chosen, waiting);
      execute(statement.otherwise, threads, waiting);
      return join(threads, chosen);
    }
    case Kind::For:
    case Kind::While:
    case Kind::DoWhile: return executeLoop(statement, threads, waiting);
    case Kind::Switch: return executeSwitch(statement, threads, waiting);
    case Kind::Break: return join(*waiting.afterBreak, std::exchange(threads, {}));
    case Kind::Continue: return join(*waiting.afterContinue, std::exchange(threads, {}));
    case Kind::Return:
      if (waiting.returned)
        evaluateInto(*waiting.returned, statement.values[0], threads);
      else
        for (const unsigned thread : threads) --living_[thread / simdWidth];
      return threads.clear();
    case Kind::Barrier: return passBarrier(threads);
    case Kind::SimdBarrier: return noteBarrier(threads);
    case Kind::Case: return;
    }
  }

  void evaluateInto(Values& target, const Expr& expr, const Threads& threads) {
    copyFor(threads, target, evaluate(expr, threads));
  }

  void executeStore(const Statement& statement, const Threads& threads) {
    const Expr &target = statement.values[0], &value = statement.values[1];
    if (target.type == Type::Bool && !value.computesBool()) throw Undefined("a bool that may keep another byte");
    const Values values = evaluate(value, threads);
    if (target.picksComponents()) return storeComponents(target, values, threads);
    const Places places = locate(target, threads);
    memory_.startStatement();
    for (const unsigned thread : threads)
      if (statement.kind == Kind::Store || memory_.holds(places.of(thread), target.type))
        memory_.store(places.of(thread), target.type, gather(values, thread));
  }

  void storeComponents(const Expr& target, const Values& values, const Threads& threads) {
    const Expr& whole = target.operands[0];
    const Type type = target.type.component();
    const Values which = picked(target, threads);
    const Places places = whole.isInMemory() ? locate(whole, threads) : Places{};
    memory_.startStatement();
    for (size_t first = 0; first < values.size(); first += count_)
      for (const unsigned thread : threads) {
        const size_t at = first + thread;
        if (whole.isInMemory())
          memory_.store(places.of(thread, which[at] * type.bytes()), type, {values[at]});
        else
          variables_[whole.id][which[at] * count_ + thread] = values[at];
      }
  }

  void executeCopy(const Expr& to, const Expr& from, const Threads& threads) {
    const Places targets = locate(to, threads), sources = locate(from, threads);
    memory_.startStatement();
    for (const unsigned thread : threads) memory_.copy(targets.of(thread), sources.of(thread), to.type);
    // A copy may go piece by piece.
    for (const unsigned thread : threads)
      if (memory_.wasJustStored(sources.of(thread), to.type)) throw Undefined("a copy that overlaps its source");
  }

  void executeAtomic(const Statement& statement, const Threads& threads) {
    const Places places = locate(statement.values[0], threads);
    const Values values = evaluate(statement.values[1], threads);
    const bool resultUsed = statement.values.size() > 2;
    memory_.startStatement();
    for (const unsigned thread : threads) {
      const Value old = memory_.update(places.of(thread), statement.op, values[thread], resultUsed);
      if (resultUsed) variables_[statement.values[2].id][thread] = old;
    }
  }

  void executeLoop(const Statement& loop, Threads& threads, const Waiting& outer) {
    Threads looping = std::exchange(threads, {});
    for (unsigned iteration = 0; !looping.empty(); ++iteration) {
      if (iteration > iterationLimit) throw Undefined("an endless loop");
      if (!loop.values.empty() && (iteration > 0 || loop.kind != Kind::DoWhile)) {
        Threads staying = takeWhere(loop.values[0], looping);
        join(threads, std::exchange(looping, std::move(staying)));
      }
      Threads continued;
      execute(loop.body, looping, {&threads, &continued, outer.returned});
      join(looping, continued);
      execute(loop.otherwise, looping, {});
    }
  }

  void executeSwitch(const Statement& statement, Threads& threads, const Waiting& outer) {
    const Values selectors = evaluate(statement.values[0], threads);
    const Block& cases = statement.body;
    std::vector<Threads> entering(cases.size());
    for (size_t arm = 0; arm < cases.size(); ++arm)
      for (const Expr& label : cases[arm].values)
        join(entering[arm], take(threads, [&](unsigned thread) { return selectors[thread] == label.id; }));
    for (size_t arm = 0; arm < cases.size(); ++arm)
      if (cases[arm].values.empty()) entering[arm] = std::exchange(threads, {});
    Threads falling;
    for (size_t arm = 0; arm < cases.size(); ++arm) {
      join(falling, entering[arm]);
      execute(cases[arm].body, falling, {&threads, outer.afterContinue, outer.returned});
    }
    join(threads, falling);
  }

  void noteBarrier(const Threads& threads) {
    liberties_.barrierFlags = true;
    liberties_.partialBarrier |= threads.size() < count_;
  }

  void passBarrier(const Threads& threads) {
    const auto masks = laneMasks(threads);
    for (size_t simd = 0; simd < living_.size(); ++simd)
      if (living_[simd] && !masks[simd]) throw Undefined("a SIMD-group misses a barrier");
    noteBarrier(threads);
    memory_.passBarrier();
  }

  const Kernel& kernel_;
  Memory memory_;
  Liberties liberties_;
  std::vector<Values> variables_;
  std::vector<unsigned> living_; // for each SIMD-group, its threads that have not returned from the kernel
  unsigned count_ = 0;
  uint64_t work_ = 0;
};

// Zero bytes are made common, since they give false bools, denormals and small numbers.
Buffers randomBuffers(const Kernel& kernel) {
  std::mt19937_64 engine(kernel.seed);
  Buffers buffers(kernel.arrays.size());
  for (size_t id = 0; id < buffers.size(); ++id) {
    const Array& array = kernel.arrays[id];
    if (!array.isBuffer() || array.storage != id) continue;
    std::vector<unsigned char>& bytes = buffers[id];
    bytes.resize(array.offset + array.bytes());
    for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
      uint64_t word = engine();
      if (array.type == Type::Bool || word % 7 == 0) word &= (engine() & 0x0101010101010101) * 0xff;
      std::memcpy(&bytes[at], &word, std::min(sizeof word, bytes.size() - at));
    }
  }
  return buffers;
}

} // namespace

std::optional<size_t> Outcome::firstDifference(size_t array, const unsigned char* got) const {
  for (size_t at = 0; at < bytes[array].size(); ++at)
    if (got[at] != bytes[array][at] && fixed[array][at]) return at;
  return std::nullopt;
}

std::optional<Trial> interpret(Kernel kernel) {
  Buffers initial = randomBuffers(kernel);
  try {
    Outcome expected = Interpreter(kernel, initial).run();
    return Trial{std::move(kernel), std::move(initial), std::move(expected)};
  } catch (const Undefined&) {
    return std::nullopt;
  }
}

} // namespace metalloid::test::random
