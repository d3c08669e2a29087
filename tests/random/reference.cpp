#include "reference.hpp"

#include "memory.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <random>

namespace metalloid::test::random {
namespace {

// The active threads of a threadgroup, in rising order. A whole threadgroup runs in lockstep: for a kernel with no
// races that gives the results of any other order of SIMD-groups.
using Threads = std::vector<unsigned>;
using Values = std::vector<Value>;

constexpr uint64_t workLimit = 60'000'000;
constexpr unsigned iterationLimit = 2048;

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

  Buffers run() && {
    const Extent groups = kernel_.launch.groups();
    for (uint32_t group = 0; group < volume(groups); ++group) runThreadgroup(coordinates(group, groups));
    return std::move(memory_).finish();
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
    variables_.assign(kernel_.variables.size(), Values(count_));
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
    for (const unsigned thread : chosen) result[thread] = values[thread];
    return result;
  }

  Values call(const Function& helper, const std::vector<Values>& arguments, Threads threads) {
    for (size_t local = 0; local < helper.locals.size(); ++local)
      variables_[helper.locals[local]] = local < arguments.size() ? arguments[local] : Values(count_);
    Values result(count_);
    execute(helper.body, threads, {.returned = &result});
    if (!threads.empty()) throw Undefined("a helper ends with no return");
    return result;
  }

  Values evaluate(const Expr& expr, const Threads& threads) {
    if (threads.empty()) return Values(count_);
    work_ += threads.size() + 16;
    if (work_ > workLimit) throw Undefined("too much work");
    const auto& operands = expr.operands;
    switch (expr.op) {
    case Op::Constant: return Values(count_, expr.id);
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
    for (const unsigned thread : threads) inputs[0][thread] = evaluateFor(thread, expr, inputs);
    return std::move(inputs[0]);
  }

  Value evaluateFor(unsigned thread, const Expr& expr, const std::vector<Values>& inputs) {
    const Value first = inputs[0][thread];
    switch (expr.op) {
    case Op::Load: return memory_.load(expr.id, thread, first);
    case Op::Cast:
      return expr.type == Type::UInt4 ? makeVector({first, first, first, first}) : convert(first, expr.type);
    case Op::Vector: return makeVector({first, inputs[1][thread], inputs[2][thread], inputs[3][thread]});
    case Op::Component: return component(first, expr.id);
    case Op::Not: return first == 0;
    default: return evaluateBinary(expr.op, expr.operands[0].type, first, inputs[1][thread]);
    }
  }

  Values evaluateSimd(const Expr& expr, std::vector<Values> inputs, const Threads& threads) {
    inputs.resize(2, Values(count_));
    work_ += 8 * threads.size();
    const auto masks = laneMasks(threads);
    Values result(count_);
    for (const unsigned thread : threads) {
      const unsigned lane = thread % simdWidth;
      result[thread] = evaluateAcrossLanes(expr.op, expr.type, masks[thread / simdWidth], lane,
                                           std::span(inputs[0]).subspan(thread - lane), unsigned(inputs[1][thread]));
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
    case Kind::Atomic: return executeStore(statement, threads);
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
    case Kind::SimdBarrier:
    case Kind::Case: return;
    }
  }

  void evaluateInto(Values& target, const Expr& expr, const Threads& threads) {
    const Values values = evaluate(expr, threads);
    for (const unsigned thread : threads) target[thread] = values[thread];
  }

  void executeStore(const Statement& statement, const Threads& threads) {
    const Values indices = evaluate(statement.values[0], threads), values = evaluate(statement.values[1], threads);
    const bool resultUsed = statement.values.size() > 2;
    memory_.startStatement();
    for (const unsigned thread : threads) {
      if (statement.kind == Kind::Store) {
        memory_.store(statement.target, thread, indices[thread], values[thread]);
        continue;
      }
      const Value old =
          memory_.update(statement.target, thread, indices[thread], statement.op, values[thread], resultUsed);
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

  void passBarrier(const Threads& threads) {
    const auto masks = laneMasks(threads);
    for (size_t simd = 0; simd < living_.size(); ++simd)
      if (living_[simd] && !masks[simd]) throw Undefined("a SIMD-group misses a barrier");
    memory_.passBarrier();
  }

  const Kernel& kernel_;
  Memory memory_;
  std::vector<Values> variables_;
  std::vector<unsigned> living_; // for each SIMD-group, its threads that have not returned from the kernel
  unsigned count_ = 0;
  uint64_t work_ = 0;
};

Buffers randomBuffers(const Kernel& kernel) {
  std::mt19937 engine(kernel.seed);
  Buffers buffers(kernel.arrays.size());
  for (size_t id = 0; id < buffers.size(); ++id) {
    const Array& array = kernel.arrays[id];
    if (!array.isBuffer() || array.storage != id) continue;
    buffers[id].resize(array.bytes());
    std::ranges::generate(buffers[id], std::ref(engine));
  }
  return buffers;
}

} // namespace

std::optional<Trial> interpret(Kernel kernel) {
  Buffers initial = randomBuffers(kernel);
  try {
    Buffers expected = Interpreter(kernel, initial).run();
    return Trial{std::move(kernel), std::move(initial), std::move(expected)};
  } catch (const Undefined&) {
    return std::nullopt;
  }
}

} // namespace metalloid::test::random
